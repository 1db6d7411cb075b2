"""Which of a sentence's periods are notice to be given, and which are lengths of time."""

import re

from lexsmith.reviewing.contracts.deal.statements import Statement
from lexsmith.reviewing.contracts.values.numbers import Found
from lexsmith.reviewing.contracts.values.periods import Period, find_periods

_NOTICE_AFTER = re.compile(
    r"\W{0,3}(?:s )?(?:of )?"
    r"(?:(?:prior|advance|advanced|written|previous|clear|or more|termination|non-?renewal),? )*"
    r"(?:notice|notification)"
    r"|\W{0,3}(?:(?:and|or|but|nor)\b[^.;]{0,15} than [^.;]{0,35}?s,? )?(?:or more |at least )?"
    r"(?:prior|before|in advance|preceding|ahead|(?:written )?notice)\b"
    r"| of (?:the|such|any|each) (?:\w+ ){0,2}(?:anniversary|renewal|expir|(?:end|conclusion) of .{0,30}term)"
)
_NOTICE_BEFORE = re.compile(
    r"\b(?:notice|notification)(?: period)?(?: of|:| is)?(?: at least| not? less than)? $"
)
_ELAPSED = re.compile(
    r" (?:ha(?:s|ve) (?:elapsed|passed)|(?:after|following) the (?:end|terminat|expir|complet)"
    r"|after the (?:\w+ )?term\b|after (?:it|this \w+) (?:ends|terminates|expires))"
)
_WITHIN = re.compile(r"\b(?:within|(?:greater|more|longer) than|every|preceding) (?:the )?(?:first |last )?$")


def notice_period(statement: Statement) -> Found[Period] | None:
    """Of "not more than 180 nor less than 90 days before", the shorter."""
    notices = [each for each in find_periods(statement.text) if _is_notice(statement, each)]
    close = [each for each in notices if each.value and each.start - notices[0].end < 45]
    if len(close) > 1 and statement.has("more than", "earlier than", "sooner than"):
        return min(close, key=lambda each: each.value.days if each.value else 0)
    return notices[0] if notices else None


def lengths_in(statement: Statement) -> list[Found[Period]]:
    """The periods that are neither notices nor time limits."""
    periods = (each for each in find_periods(statement.text) if not _is_notice(statement, each))
    return [period for period in periods if not _is_limit(statement, period)]


def _is_limit(statement: Statement, period: Found[Period]) -> bool:
    return bool(_WITHIN.search(statement.before(period.start)) or _ELAPSED.match(statement.lower, period.end))


def _is_notice(statement: Statement, period: Found[Period]) -> bool:
    is_after = _NOTICE_AFTER.match(statement.lower, period.end)
    return bool(is_after or _NOTICE_BEFORE.search(statement.before(period.start)))
