"""The time to pay, the cap on liability and the governing law: each is read from its likeliest sentence."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from lexsmith.reviewing.contracts.deal.statements import Cues, Entry, Statement, Value
from lexsmith.reviewing.contracts.values.money_terms import Cap, liability_cap, payment_period
from lexsmith.reviewing.contracts.values.numbers import Found
from lexsmith.reviewing.contracts.values.periods import Period
from lexsmith.reviewing.contracts.values.places import find_places, law_named

_PAYMENT = Cues(
    ["payment"],
    r"pay|invoic|fees|price|charges|compensation|billing",
    {
        r"invoice|\bnet ?\(?(?:\d|thirty|sixty|forty)|^payment (?:terms?|period)": 2,
        r"\b(?:all|each|undisputed)\b": 0.5,
        r"\b(?:fees|charges|price|royalt\w+|rent)\b": 0.5,
        r"terminat|audit|indemn|\btax(?:es)?\b|reimburs|refund|\bfails?\b|\bnot paid"
        r"|disagree|\bnotify|interest|underpa|credit|retention|bonus": -1.5,
        r"^(?:if|in the event|should)\b": -1.5,
    },
    enough=2,
)
FROM_THE_END = "from the end of the"
_FROM_MONTH_END = re.compile(
    r"(?i)\bdays\W? (?:(?:of|after|from|following) )?(?:the )?end of (?:the )?(?:calendar )?(month|quarter)\b"
)
_CAP = Cues(
    ["cap_on_liability"],
    r"liabilit|damages|\bcap\b",
    {
        r"\bliab(?:ility|le)\b": 1,
        r"\b(?:aggregate|total|maximum|cumulative|entire)\b|in no event|under no circ": 1,
        r"liability (?:(?:is|shall be|will be) (?:capped|limited)|(?:shall|will) not exceed)": 1,
        r"this agreement|hereunder|in contract|\btort\b": 0.5,
        r"^(?:general|ordinary|standard|liability) cap|^(?:limit\w* (?:of|on) )?liability(?: limit)?:": 3,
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
        r"\blaws? (?:of (?:\w+ ){1,4})?(?:shall |will )?(?:appl(?:y|ies)|be applied)\b(?! to)"
        r"|^it is subject to": 1.5,
        r"\barbitra": -0.5,
        r"\bcompl(?:y|iance)|\bduly\b|good standing": -2,
    },
    enough=2,
)
_CHOOSES_LAW = re.compile(
    r"^(?:governing|applicable|choice of) law\W+(?:\w+\W*){1,6}$|\b(?:governed|construed)\b.{0,60}\blaws\b"
    r"|\bwhose laws? (?:governs?|appl)"
)
_LAW_OF_A_LABEL = re.compile(r"\blaws? (?:and courts )?of the ((?:[A-Z][a-z]+ ){0,2}[A-Z][a-z]+)")


def payments_of(statements: Sequence[Statement]) -> Iterator[Entry[Period] | None]:
    candidates = (
        each
        for each in statements
        if each.has("pay", "paid", "due", "net", "debit")
        and each.has("day", "net", "receipt", "month", "week")
    )
    for entry in _entries(_PAYMENT.ranked(candidates), lambda each: payment_period(each.text)):
        later = entry and _FROM_MONTH_END.search(entry.sentence.plain)
        yield replace(entry, note=f"{FROM_THE_END} {later[1].lower()}") if entry and later else entry


def caps_of(statements: Sequence[Statement]) -> Iterator[Entry[Cap] | None]:
    candidates = (each for each in statements if each.has("liab", "damages", "cap ", "cap:"))
    return _entries(_CAP.ranked(candidates), lambda each: liability_cap(each.text))


def law_of(statements: Sequence[Statement]) -> Entry[str] | None:
    ranked = _LAW.ranked(each for each in statements if each.has("law", "legislation"))
    return next(_entries(ranked, _law), None) or _law_by_label(ranked, statements)


def _entries(
    ranked: Iterable[Statement], read: Callable[[Statement], Found[Value] | None]
) -> Iterator[Entry[Value] | None]:
    """The likeliest first. A blank value is None, so that a less likely one does not stand in for it."""
    return (each.citing(found).value for each in ranked if (found := read(each)))


def _law(statement: Statement) -> Found[str] | None:
    """A choice of law that names one place means that place's: "made in Ohio, under its laws"."""
    if named := law_named(statement.text):
        return named
    places = find_places(statement.text)
    is_choice = _CHOOSES_LAW.search(statement.lower) and not statement.has("incorporated", "organi")
    return places[0] if is_choice and len({place.value for place in places}) == 1 else None


def _law_by_label(ranked: Iterable[Statement], statements: Sequence[Statement]) -> Entry[str] | None:
    """In "the law of the Chosen State governs", where a cover page says which that is."""
    for name in (found[1] for each in ranked if (found := _LAW_OF_A_LABEL.search(each.text))):
        for value in (each for each in statements if each.text.startswith(f"{name}: ")):
            if places := find_places(value.text):
                return value.citing(places[0]).value
    return None
