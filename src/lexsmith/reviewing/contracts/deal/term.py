"""How long a contract runs, how it renews, and by when to stop that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from lexsmith.reviewing.contracts.deal.opening import Dates
from lexsmith.reviewing.contracts.deal.statements import Cues, Entry, Statement
from lexsmith.reviewing.contracts.values.dates import in_words
from lexsmith.reviewing.contracts.values.numbers import ORDINAL, Found, ordinal_value
from lexsmith.reviewing.contracts.values.periods import Period, find_periods

Length = Period | Literal["indefinite"]

_CONTRACT = r"(?:agreement|contract|lease|amendment|addendum|order form|sow|nda|venture)"
_TERM_NAME = (
    r"(?:(?:initial|original|minimum|contract|agreement|subscription|licen[cs]e|pilot|sow|lease|m?nda"
    r"|effective|cooperation|services?) )"
)
_TERM = Cues(
    ["expiration_date"],
    r"\bterm\b|duration|commencement|period|effective",
    {
        r"\b(?:term|duration|period|validity)(?: \([^()]*\))? of (?:this|the) "
        rf"(?:[\w-]+ ){{0,3}}{_CONTRACT}\b(?: ?\([^()]*\))?,? (?:shall|will|is|be|comm|begin|start|run|end"
        r"|exp)"
        rf"|(?:^\W*(?:the )?|\"(?=[\w ]+\" (?:shall )?mean)|^the \")(?:{_TERM_NAME}+"
        r"(?:term|period)|term|duration)\b\"?(?: ?\([^()]*\))?(?: ?:| shall| will| means| is| hereof"
        r"| begins| starts| \d)": 3,
        r"(?<!of )(?<!under )(?<!in )(?<!to )(?<!by )\b(?:this|the) "
        rf"(?:[\w-]+ ){{0,3}}{_CONTRACT}\b[^.;]{{0,200}}?"
        r"\b(?:continues?|remains?|expires?|(?:shall|will) (?:\w+ly )?"
        r"(?:terminate|end|run|last|extend|have an?)|terminates|ends|runs|lasts"
        r"|valid|(?:be|is) (?:in (?:full )?(?:effect|force)|effective|for))\b"
        r"|\bterm (?:of (?:[\w-]+ ){1,8})?(?:shall|will|is)\b": 2,
        rf"^this {_CONTRACT} (?:shall|will|is|continues|remains|expires|ends)\b": 0.5,
        rf"\binitial (?:term|period)\b|\((?:the |herein\w* )?\"{_TERM_NAME}?term\W*\)": 1.5,
        r"\b(?:for|have|has) an? (?:\w+ )?term of\b": 2.5,
        rf"(?:{_CONTRACT}|term)\b.*\b(?:commenc|begin|start|from).{{0,40}}\d{{4}}.{{0,30}}\b"
        rf"(?:end|expir|conclud|until|through|to).{{0,40}}\d{{4}}": 1.5,
        r"\b(?:commenc|begin|start|effective date|become effective|take effect|date hereof)": 1,
        r"\b(?:unless|subject to) (?:\w+ ){0,3}terminat": 0.5,
        r"\bsurviv|^.{0,200}\b(?:after|following) (?:the |any )?"
        r"(?:termination|expir)|^.{0,150}\bend of \w+ initial term|\bmay "
        r"(?:\w+ )?terminate\b|\bwarrant|\bif:|\bremaining term": -2,
        r"^(?:if|in the event|upon|should|during|within|thereafter|after|following|at the end|whereas)\b": -2,
    },
    enough=2.5,
)
_RENEWS = re.compile(
    r"\b(?:auto-?)?renew(?!al (?:fee|price))|\bextend(?:ed|able|s)?\b(?! "
    r"(?:until|through))|\badditional terms?\b|\bextensions? (?:of|for|term|period)"
    r"|\bthereafter,? (?:for|on|from|until|shall|will|this|it|continu)|\bcontinues? "
    r"(?:\w+ ){0,5}thereafter|\byear.to.year|\bmonth.to.month"
    r"|\bsuccessive|\bindefinitely (?:after|thereafter)|\brolls? over"
)
_UNTIL = re.compile(
    r"\b(?:until|through|thru|till|to|including|expir(?:e|es|ing)|end(?:s|ing|ed)?|terminat"
    r"(?:e|es|ing)|conclud(?:e|es|ing))"
    r"(?: automatically| at midnight| midnight)?(?: on| at| as of)?:?(?: the)? ?$|\d ?[-–] ?$|\("
    r"(?:[ab]|ii?)\) $"
)
_END_NAME = re.compile(r"\b(?:expiration|expiry|end|termination) date\b")
_ANNIVERSARY = re.compile(rf"\b({ORDINAL})(?: \([\w ]+\))? (?:(?:annual )?anniversary|contract year\b)")
_NOTICE_AFTER = re.compile(
    r"\W{0,3}(?:s )?(?:of )?(?:(?:prior|advance|advanced|written|previous|clear|or more),? )*"
    r"(?:notice|notification)"
    r"|\W{0,3}(?:(?:and|or|but|nor)\b[^.;]{0,15} than [^.;]{0,35}?s,? )?(?:or more )?"
    r"(?:prior|before|in advance|preceding|ahead)\b"
)
_NOTICE_BEFORE = re.compile(
    r"\b(?:notice|notification)(?: period)?(?: of|:| is)?(?: at least| not? less than)? $"
)
_WITHIN = re.compile(r"\b(?:within|(?:greater|more|longer) than|every|preceding) (?:the )?(?:first |last )?$")
_FROM = re.compile(
    r"(?: date)? of |(?:(?! with| and| un)[^,;.]){0,25}?\b(?:from|after|following|as of|commencing"
    r"|beginning|starting) (?!time|term)"
)
_NO_END = re.compile(
    r"\bindefinite|\bperpetu|\buntil (?:it is |otherwise |earlier )?terminated|\buntil either party"
)
_CALENDAR_YEAR = re.compile(r"\bend of the (?:then.)?current calendar year")

_RENEWAL = Cues(
    ["renewal_term", "notice_period_to_terminate_renewal"],
    r"\bterm\b|duration|renew|commencement|extension",
    {
        rf"\b(?:{_CONTRACT}|term|subscription)\b": 1,
        r"automatic|\bauto-?renew|\btacit": 1,
        r"\brenew|\bextend": 1,
        r"\b(?:successive|additional|further|another|consecutive|subsequent)\b|year.to.year|month.to.month"
        r"|thereafter|indefinitely": 1,
        r"\binsurance|\bpolic(?:y|ies)\b|force majeure|\bcure\b|\bwarranty"
        r"|\bregistration|\bletter of credit": -2,
    },
    enough=3,
)
_EVERY = re.compile(
    r"\b(?:(?P<year>year.to.year|annual(?:ly)?\b|yearly|(?:each|every|additional|further|successive) "
    r"(?:calendar )?year\b)"
    r"|(?P<month>month.to.month|monthly|(?:each|every|additional|further) month\b)"
    r"|(?P<same>(?:same|equal|like|equivalent) (?:length|duration|periods?)|(?:periods?|terms?) "
    r"(?:each )?equal|additional subscription periods))"
)
_BY_ITSELF = re.compile(
    r"automatic|\bauto-?renew|\btacit|\bunless\b|\buntil\b|\b(?:shall|will) (?:be )?(?:renew|continue|extend)"
)
_BY_CHOICE = re.compile(r"\b(?:may|option|right to|mutual|if the parties)\b")
_NON_RENEWAL = Cues(
    ["notice_period_to_terminate_renewal"],
    r"\bterm\b|duration|renew",
    {
        r"non-? ?renewal|\bnot (?:to |be |wish to )*(?:renew|extend)": 2,
        r"\b(?:prior to|before|preceding|in advance of) (?:the |any |such |each )?(?:\w+ ){0,3}"
        r"(?:end|expir\w+|renewal|anniversary)": 1.5,
        r"\b(?:at|on) the (?:end|expir\w+) of": 1,
        r"\brenew|then.current": 1,
        r"\bterminat|\bcancel": 0.5,
        r"\binsurance|\bcoverage|\bpolic(?:y|ies)\b|\bbreach|\bprices?\b|\bfees\b|\bnegotiat": -2,
    },
    enough=3,
)


@dataclass(frozen=True)
class Renewal:
    length: Length
    automatic: bool


def term_statement(statements: Sequence[Statement], dates: Dates) -> Statement | None:
    """The sentence that says how long the contract runs."""
    words = (
        "term",
        "duration",
        "period",
        "expire",
        "in effect",
        "in force",
        "full force",
        "valid",
        "continue",
        "ending",
    )
    for statement in _TERM.ranked(each for each in statements if each.has(*words)):
        end = _first_term_ends(statement)
        if _length(statement, end) or _end_date(statement, end, dates) or _NO_END.search(statement.lower):
            return statement
    return None


def first_term(
    statement: Statement | None, dates: Dates, effective: Entry[date] | None
) -> tuple[Entry[Length] | None, Entry[date] | None]:
    """Its length and its last day. A term of years ends on the anniversary of its start."""
    named = filter(None, map(dates.named, ("expiration date", "expiry date", "end date", "termination date")))
    named_end = next((each for each in named if not effective or each.value > effective.value), None)
    if not statement:
        return None, named_end
    end = _first_term_ends(statement)
    length, last_day = _length(statement, end), _end_date(statement, end, dates)
    term = Entry[Length](length.value, statement.sentence) if length and length.value else None
    if last_day:
        return term, last_day.value
    if not length:
        return (None, named_end) if named_end else (Entry("indefinite", statement.sentence), None)
    counted_from = _FROM.match(statement.lower, length.end)
    if counted_from and not re.match(
        r"(?:the )?(?:date|day|same)?\W*(?:there|this|that|such)", statement.lower[counted_from.end() :]
    ):
        # A term that runs from an event, such as a launch, has no known end.
        found = dates.meant(statement, counted_from.end(), counted_from.end() + 50)
        start = found.value if found else None
    else:
        found = dates.beginning(statement)
        start = found.value if found else effective
    if not (start and length.value and (day := length.value.after(start.value))):
        return term, named_end
    return term, Entry(day, statement.sentence, f"{length.value} from {in_words(start.value)}")


def renewal(
    statements: Sequence[Statement], term: Entry[Length] | None, has_end: bool
) -> tuple[Entry[Renewal] | None, Entry[Period] | None]:
    """How it renews, and the notice that stops it or takes up the option."""
    words = (
        "renew",
        "exten",
        "thereafter",
        "successive",
        "to year",
        "to month",
        "-to-",
        "indefinitely",
        "roll",
    )
    ranked = _RENEWAL.ranked(each for each in statements if each.has(*words) and _RENEWS.search(each.lower))
    lengths = ((each, _renewal_length(each, term)) for each in ranked)
    statement, length = next(((each, found) for each, found in lengths if found), (None, None))
    renews = None
    if statement and length and length.value and (has_end or length.value != "indefinite"):
        is_automatic = "automatic" in statement.lower or (
            _BY_ITSELF.search(statement.lower) and not _BY_CHOICE.search(statement.lower, 0, length.start)
        )
        renews = Entry(Renewal(length.value, bool(is_automatic)), statement.sentence)
    notices = [
        each
        for each in statements
        if each.has("noti") and each.has("renew", "expir", "end of", "exten", "anniv")
    ]
    labelled = [each for each in notices if re.match(r"[^:]{0,40}renewal[^:]{0,20}:", each.lower)]
    following = statements[statements.index(statement) + 1 :][:1] if statement else []
    candidates = [
        *labelled,
        *([statement] if statement else []),
        *(_NON_RENEWAL.ranked(notices) if ranked else []),
        *(
            each
            for each in following
            if each.has("renew", "expir", "end of") and not each.has("breach", "default", "during")
        ),
    ]
    for each in candidates:
        if notice := notice_period(each):
            return renews, notice.value and Entry(notice.value, each.sentence)
    return renews, None


def notice_period(statement: Statement, start: int = 0) -> Found[Period] | None:
    """Of "not more than 180 nor less than 90 days before", the shorter."""
    notices = [
        each for each in find_periods(statement.text) if each.start >= start and _is_notice(statement, each)
    ]
    close = [each for each in notices if each.value and each.start - notices[0].end < 45]
    if len(close) > 1 and re.search(r"(?:more|earlier|sooner) than", statement.lower):
        return min(close, key=lambda each: each.value.days if each.value else 0)
    return notices[0] if notices else None


def _is_notice(statement: Statement, period: Found[Period]) -> bool:
    before = statement.lower[max(0, period.start - 50) : period.start]
    return bool(_NOTICE_AFTER.match(statement.lower, period.end) or _NOTICE_BEFORE.search(before))


def _spans(statement: Statement) -> list[Found[Period]]:
    """The periods that are neither notices nor time limits."""
    return [
        period
        for period in find_periods(statement.text)
        if not _is_notice(statement, period) and not _WITHIN.search(statement.lower[: period.start][-20:])
    ]


def _first_term_ends(statement: Statement) -> int:
    """Where a sentence turns from the first term to renewals."""
    for renews in _RENEWS.finditer(statement.lower):
        is_aside = re.search(
            r"\b(?:(?:unless|or|subject to)\b(?: \w+){0,2}|term(?: and|[,;])) $",
            statement.lower[: renews.start()],
        )
        runs_for = re.search(
            r"(?:shall|will|and) $", statement.lower[: renews.start()]
        ) and statement.lower.startswith("extend for", renews.start())
        if not (is_aside or runs_for):
            return renews.start()
    return len(statement.text)


def _length(statement: Statement, end: int) -> Found[Period] | None:
    lengths = [
        period
        for period in _spans(statement)
        if period.end <= end and not (period.value and period.value.business)
    ]
    if anniversary := _ANNIVERSARY.search(statement.lower, 0, end):
        lengths.append(Found(Period(ordinal_value(anniversary[1]), "year"), *anniversary.span()))
    return min(lengths, key=lambda each: each.start, default=None)


def _end_date(statement: Statement, end: int, dates: Dates) -> Found[Entry[date]] | None:
    for found in dates.written(statement.text[:end]):
        if _UNTIL.search(statement.lower[: found.start][-40:]):
            return Found(found.value and Entry(found.value, statement.sentence), found.start, found.end)
    name = _END_NAME.search(statement.lower, 0, end)
    if name and not _length(statement, end) and (named := dates.named(name[0])):
        return Found(named, *name.span())
    if (year := _CALENDAR_YEAR.search(statement.lower, 0, end)) and dates.agreed:
        last_day = Entry(
            date(dates.agreed.value.year, 12, 31), statement.sentence, "the end of its first year"
        )
        return Found(last_day, *year.span())
    return None


def _renewal_length(statement: Statement, term: Entry[Length] | None) -> Found[Length] | None:
    start = _first_term_ends(statement)
    if start == len(statement.text) or re.search(r"\b(?:not|no) (?:\w+ ){0,2}$", statement.lower[:start]):
        return None
    spans = _spans(statement)
    found = [Found[Length](each.value, each.start, each.end) for each in spans if each.start >= start]
    if every := _EVERY.search(statement.lower, max(0, start - 15)):
        length = (term and term.value) if every["same"] else Period(1, every.lastgroup or "")
        # "Annually for three-year terms" is three years.
        found.append(Found(length, every.end() + 25, every.end()))
    if found:
        return min(found, key=lambda each: each.start)
    if no_end := _NO_END.search(statement.lower, start) or re.compile("unlimited period").search(
        statement.lower, start
    ):
        return Found("indefinite", *no_end.span())
    # "Two five-year renewal terms"
    return next(
        (Found(each.value, each.start, each.end) for each in spans if 0 <= start - each.end < 3), None
    )
