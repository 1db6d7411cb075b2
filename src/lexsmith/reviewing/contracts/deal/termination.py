"""Who may end a contract: at will, or for the other side's breach."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.deal.notices import notice_period
from lexsmith.reviewing.contracts.deal.statements import Entry, Statement
from lexsmith.reviewing.contracts.deal.term import CONTRACT
from lexsmith.reviewing.contracts.values.periods import Period, find_periods

EITHER_PARTY = "either party"

_NOT_AT_WILL = re.compile(
    r"^(?:if\b|in the event)|\bneither|\bno party|\bif\b.*\b(?:any|no) reason|reason,? if\b"
    r"|\breason(?: \([^()]*\))? (?:being|becom|fail|ceas|is )"
)
_MAY_END = re.compile(
    r"\b(?:may|can|(?<!\bno )(?<!\bnot )(?<!\bnot be )(?:right|entitled|option|free) to)(?! not\b)"
    r"(?:,[^.;]{0,120}?,| [^.;]{0,60}?)?? "
    r"(?:terminate|cancel|end(?= th| it\b)|determine(?= this)|bring(?= .{0,30} to an end))\b"
    rf"(?:[^.;]{{0,60}}?\b(?:this|the|these) (?:[\w-]+ ){{0,2}}(?:{CONTRACT}|terms?)\b"
    r"|(?=:| \(a\)| (?:it|for|(?:up)?on|if|when|by|sooner|at any time|without cause)\b))"
    rf"|\b(?:{CONTRACT}|it)\b[^.;]{{0,160}}?\b(?P<passive>(?:(?:may|can) (?:\w+ )?be|unless|until) (?:\w+ )?"
    r"(?:terminated|cancell?ed)|terminable|cancell?able)"
)
_NO_REASON = re.compile(r"convenience|without (?:any )?(?:cause|reason)|\b(?:any|no) reason|\bat will\b")
_FAULT = re.compile(r"breach|default|\bfor cause|\bfail(?:s|ure)|insolven|bankrupt|violat")
_BREACHES = ("breach", "breaks", "default", "for cause", "failed to perform", "fails to perform")
_NEXT_GROUND = re.compile(r"; |,? or (?=for |without |on \d|\(\w\) )")
_CURE = re.compile(r"cur(?:e|ing)|remed|correct|rectif|continu|\bfix|\bput (?:\w+ )?right")
_CONDITION = re.compile(
    r"\b(?:if|in the event|in case|should|where|when|following|occurrence|pursuant to|in accordance with"
    r"|as provided|as set forth|such|mutual|then|thereafter until"
    r"|change (?:of|in) control|force majeure|only|as follows|result|break date)\b|:$"
)
_MEANS = re.compile(r"(?:\(\w\) )?(?:the )?(?:giving|written|notice|mutual|provid|agreement)")
_EITHER = re.compile(
    r"\b(?:either|each|any|both|a|one|non-\w+|other)(?: of the)? part(?:y|ies)\b|\beither\b|party not in"
)
_EITHER_OF_US = re.compile(r"\b(?:either|each|one) of us\b")


@dataclass(frozen=True)
class Right:
    """To end the contract."""

    party: str
    """A party's name, or `either party`."""
    notice: Period | None
    """For a right that rests on a breach, this may be the time to cure it."""


def termination_rights(
    statements: Sequence[Statement], parties: Sequence[Party]
) -> tuple[list[Entry[Right]], list[Entry[Right]]]:
    """Those that need no reason, and those for a breach. One of each is given for a party."""
    at_will: dict[str, Entry[Right]] = {}
    for_cause: dict[str, Entry[Right]] = {}
    for statement in (each for each in statements if each.has("termina", "cancel", " end")):
        may_end = _MAY_END.search(statement.lower)
        party = may_end and not statement.sentence.is_lead_in and _holder(statement, may_end, parties)
        if not party:
            continue
        for ground in _grounds(statement):
            found = notice_period(ground)
            notice = found.value if found else None
            if _is_at_will(ground, has_notice=bool(found)):
                at_will.setdefault(party, Entry(Right(party, notice), statement.sentence))
            elif ground.has(*_BREACHES):
                period = _time_to_cure(ground) or notice
                if party not in for_cause or (period and not for_cause[party].value.notice):
                    for_cause[party] = Entry(Right(party, period), statement.sentence)
    return list(at_will.values()), list(for_cause.values())


def _grounds(statement: Statement) -> list[Statement]:
    """One sentence may give both rights, each with its own period."""
    cuts = [0, *(each.start() for each in _NEXT_GROUND.finditer(statement.lower)), len(statement.text)]
    parts = [
        replace(statement, text=statement.text[start:end], lower=statement.lower[start:end])
        for start, end in pairwise(cuts)
    ]
    at_will = [part for part in parts if _NO_REASON.search(part.lower) and notice_period(part)]
    for_cause = [part for part in parts if part.has(*_BREACHES) and not _NO_REASON.search(part.lower)]
    is_both = at_will and for_cause and not _NOT_AT_WILL.search(statement.lower)
    return [at_will[0], for_cause[0]] if is_both else [statement]


def _is_at_will(statement: Statement, has_notice: bool) -> bool:
    """It says that no reason is needed, or it asks for nothing but notice."""
    words = statement.lower
    has_grounds = (
        _CONDITION.search(words) or _FAULT.search(words) or statement.has("renew", "end of", "expir")
    )
    is_plain = (has_notice or "at any time" in words) and not has_grounds
    return bool(is_plain or _NO_REASON.search(words)) and not _NOT_AT_WILL.search(words)


def _time_to_cure(statement: Statement) -> Period | None:
    for period in find_periods(statement.text):
        if _CURE.search(statement.lower, max(0, period.start - 90), period.end + 90):
            return period.value
    return None


def _holder(statement: Statement, may_end: re.Match[str], parties: Sequence[Party]) -> str | None:
    """The subject of "may terminate", or whoever follows "terminated by"."""
    if may_end["passive"]:
        agents = re.findall(r"\bby (?=(.{1,50}))", statement.lower[may_end.end() :])
        agent = next((each for each in agents if not _MEANS.match(each)), "")
        words = re.split(r"\b(?:if|upon|on|in|at|for|with|by|to|giving)\b", agent)[0]
    else:
        words = re.split(r"[,;:] (?=\w)|\bthen\b", statement.lower[: may_end.start()][-70:])[-1]
    if _EITHER_OF_US.search(words):
        return EITHER_PARTY
    named = [
        party.name
        for party in parties
        if any(re.search(rf"(?<!\w){re.escape(alias.lower())}(?![\w')])", words) for alias in party.aliases)
    ]
    if len(named) == 1:
        return named[0]
    return EITHER_PARTY if _EITHER.search(words) or (named and " or " in words) else None
