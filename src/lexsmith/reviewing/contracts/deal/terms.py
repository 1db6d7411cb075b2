"""The time to pay, the cap on liability, the governing law, and who may end the contract."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.deal.statements import Cues, Entry, Statement, Value
from lexsmith.reviewing.contracts.deal.term import notice_period
from lexsmith.reviewing.contracts.values.money_terms import Cap, liability_cap, payment_period
from lexsmith.reviewing.contracts.values.numbers import Found
from lexsmith.reviewing.contracts.values.periods import Period, find_periods
from lexsmith.reviewing.contracts.values.places import find_places, law_named

EITHER_PARTY = "either party"

_PAYMENT = Cues(
    ["payment"],
    r"pay|invoic|fees|price|charges|compensation|billing",
    {
        r"invoice|\bnet ?\(?(?:\d|thirty|sixty|forty)|^payment (?:terms?|period)": 2,
        r"\b(?:all|each|undisputed)\b": 0.5,
        r"\b(?:fees|charges|price|royalt\w+|rent)\b": 0.5,
        r"terminat|audit|indemn|\btax(?:es)?\b|reimburs|refund|\bfails?\b|\bnot paid"
        r"|interest|underpa|credit": -1.5,
        r"^(?:if|in the event|should)\b": -1,
    },
    enough=2,
)
_CAP = Cues(
    ["cap_on_liability"],
    r"liabilit|damages|\bcap\b",
    {
        r"\bliab(?:ility|le)\b": 1,
        r"\b(?:aggregate|total|maximum|cumulative|entire)\b|in no event|under no circ": 1,
        r"this agreement|hereunder|in contract|\btort\b": 0.5,
        r"^(?:general |liability )cap|^(?:limit\w* (?:of|on) )?liability(?: limit)?:": 3,
        r"increased (?:cap|claims)|deductible|\bcontribut|\bper "
        r"(?:pound|kilo|package|unit|item|shipment)|\bunless and until": -2,
    },
    enough=2,
)
_LAW = Cues(
    ["governing_law"],
    r"\blaws?\b|jurisdiction|governing",
    {
        r"\bgovern(?:s|ed|ing)?\b": 2,
        r"constru(?:ed|ction)|interpret|conflicts?.of.law|choice.of.law|applicable law:": 1.5,
        r"\b(?:this|the) (?:\w+ )?(?:agreement|contract|amendment|lease)|these terms|hereof": 1,
        r"\b(?:subject to|appl(?:y|ies|ication)|determined|enforced)\b": 1,
        r"\barbitra": -0.5,
        r"\bcompl(?:y|iance)|\bduly\b|good standing": -2,
    },
    enough=2,
)
_CHOOSES_LAW = re.compile(
    r"^(?:governing|applicable|choice of) law\W+(?:\w+\W*){1,6}$|\b(?:governed|construed)\b.{0,60}\blaws\b"
)

_MAY_END = re.compile(
    r"\b(?:may|can|(?:right|entitled|option|free) to)(?! not\b)(?:,[^.;]{0,120}?,| [^.;]{0,60}?)?? "
    r"(?:terminate|cancel|end(?= th| it\b))\b"
    r"(?:[^.;]{0,60}?\b(?:this|the) (?:[\w-]+ ){0,2}(?:agreement|contract|lease|term|order form"
    r"|amendment)\b|(?= it\b| for | (?:up)?on |:))"
    r"|\b(?:agreement|contract|lease|it)\b[^.;]{0,60}?\b(?P<passive>(?:may|can) (?:\w+ )?be (?:\w+ )?"
    r"(?:terminated|cancell?ed)|terminable|cancell?able)"
)
_NO_REASON = re.compile(r"convenience|without (?:any )?(?:cause|reason)|\b(?:any|no) reason|\bat will\b")
_FAULT = re.compile(r"breach|default|\bfor cause|\bfail(?:s|ure)|insolven|bankrupt|violat")
_CURE = re.compile(r"cur(?:e|ing)|remed|correct|rectif|continu")
_CONDITION = re.compile(
    r"\b(?:if|in the event|in case|should|where|when|following|occurrence|pursuant to|in accordance with"
    r"|as provided|as set forth"
    r"|such|mutual|then|change (?:of|in) control|force majeure|only|as follows|result)\b|:$"
)
_MEANS = re.compile(r"(?:\(\w\) )?(?:the )?(?:giving|written|notice|mutual|provid|agreement)")
_EITHER = re.compile(r"\b(?:either|each|any|both|a|one|non-\w+|other)(?: of the)? part(?:y|ies)\b|\beither\b")


@dataclass(frozen=True)
class Right:
    """To end the contract."""

    party: str
    """A party's name, or `either party`."""
    notice: Period | None
    """For a right that rests on a breach, this may be the time to cure it."""


def payment_of(statements: Sequence[Statement]) -> Entry[Period] | None:
    candidates = (
        each
        for each in statements
        if each.has("pay", "paid", "due", "net") and each.has("day", "net", "receipt", "month", "week")
    )
    return _first(_PAYMENT.ranked(candidates), lambda each: payment_period(each.text))


def cap_of(statements: Sequence[Statement]) -> Entry[Cap] | None:
    candidates = (each for each in statements if each.has("liab", "damages", "cap ", "cap:"))
    return _first(_CAP.ranked(candidates), lambda each: liability_cap(each.text))


def law_of(statements: Sequence[Statement]) -> Entry[str] | None:
    return _first(_LAW.ranked(each for each in statements if each.has("law", "legislation")), _law)


def termination_rights(
    statements: Sequence[Statement], parties: Sequence[Party]
) -> tuple[list[Entry[Right]], list[Entry[Right]]]:
    """Those that need no reason, and those for a breach. Each party's first is given."""
    at_will: dict[str, Entry[Right]] = {}
    for_cause: dict[str, Entry[Right]] = {}
    for statement in statements:
        may_end = statement.has("termina", "cancel", " end ") and _MAY_END.search(statement.lower)
        if (
            not may_end
            or statement.sentence.is_lead_in
            or not (party := _holder(statement, may_end, parties))
        ):
            continue
        notice = notice_period(statement)
        is_plain = (notice or "at any time" in statement.lower) and not (
            _CONDITION.search(statement.lower)
            or _FAULT.search(statement.lower)
            or statement.has("renew", "end of", "expir")
        )
        is_conditional = re.match(r"if\b|in the event", statement.lower) or re.search(
            r"\bneither|\bno party", statement.lower
        )
        if (
            (is_plain or _NO_REASON.search(statement.lower))
            and not is_conditional
            and not re.search(r"\bif\b.*\b(?:any|no) reason", statement.lower)
        ):
            at_will.setdefault(party, Entry(Right(party, notice and notice.value), statement.sentence))
        elif statement.has("breach", "default", "for cause"):
            periods = find_periods(statement.text)
            to_cure = (
                each
                for each in periods
                if _CURE.search(statement.lower, max(0, each.start - 90), each.end + 90)
            )
            period = next(to_cure, notice)
            for_cause.setdefault(party, Entry(Right(party, period and period.value), statement.sentence))
    return list(at_will.values()), list(for_cause.values())


def _first(
    ranked: Iterable[Statement], read: Callable[[Statement], Found[Value] | None]
) -> Entry[Value] | None:
    """If the likeliest sentence leaves its value blank, a less likely one must not stand in."""
    for statement in ranked:
        if found := read(statement):
            return None if found.value is None else Entry(found.value, statement.sentence)
    return None


def _law(statement: Statement) -> Found[str] | None:
    """A choice of law that names one place means that place's: "made in Ohio, under its laws"."""
    if named := law_named(statement.text):
        return named
    places = find_places(statement.text)
    is_choice = _CHOOSES_LAW.search(statement.lower) and not statement.has("incorporated", "organi")
    return places[0] if is_choice and len({place.value for place in places}) == 1 else None


def _holder(statement: Statement, may_end: re.Match[str], parties: Sequence[Party]) -> str | None:
    """The subject of "may terminate", or whoever follows "terminated by"."""
    if may_end["passive"]:
        agents = re.findall(r"\bby (?=(.{1,50}))", statement.lower[may_end.end() :])
        agent = next((each for each in agents if not _MEANS.match(each)), "")
        words = re.split(r"\b(?:if|upon|on|in|at|for|with|by|to|giving)\b", agent)[0]
    else:
        words = re.split(r"[,;:] (?=\w)|\bthen\b", statement.lower[: may_end.start()][-70:])[-1]
    named = [
        party.name
        for party in parties
        if any(re.search(rf"(?<!\w){re.escape(alias.lower())}(?![\w'])", words) for alias in party.aliases)
    ]
    if len(named) == 1:
        return named[0]
    return EITHER_PARTY if _EITHER.search(words) or (named and " or " in words) else None
