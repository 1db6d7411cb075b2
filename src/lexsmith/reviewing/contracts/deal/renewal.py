"""How a contract renews, and the notice that stops it or takes up the option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.reviewing.contracts.deal.notices import lengths_in, notice_period
from lexsmith.reviewing.contracts.deal.statements import Cues, Entry, Statement
from lexsmith.reviewing.contracts.deal.term import CONTRACT, NO_END, RENEWS, Length, first_term_ends
from lexsmith.reviewing.contracts.values.numbers import Found
from lexsmith.reviewing.contracts.values.periods import Period

_WORDS = (
    "renew",
    "exten",
    "thereafter",
    "successive",
    "to year",
    "to month",
    "-to-",
    "indefinitely",
    "roll",
    "additional",
    "evergreen",
    "continue",
)
_ON_NOTICE = "notice_period_to_terminate_renewal"
_NOTICE_LABELS = ("notice period", "notice deadline", "opt-out deadline")
_LABEL = r"(?:^|: )\W*(?:auto\w*.?|non-)?(?:renewal|extension|extended)[\w ]{0,20}\W?(?::| means| shall mean)"
_RENEWAL = Cues(
    ["renewal_term", _ON_NOTICE],
    r"\bterm\b|duration|renew|commencement|extension|how long",
    {
        rf"\b(?:{CONTRACT}|term|subscription)\b": 1,
        r"automatic|\bauto-?renew|\btacit": 1,
        r"\brenew|\bextend": 1,
        r"\brolls? over|\brolling\b|\bevergreen": 2,
        r"\b(?:unless|until)\b.{0,80}\b(?:noti|tell)": 1,
        r"\b(?:successive|additional|further|another|consecutive|subsequent)\b|year.to.year|month.to.month"
        r"|thereafter|indefinitely": 1,
        r"\b(?:successive|consecutive|rolling) (?:\S+ ){0,3}(?:periods|terms)": 1,
        _LABEL: 2,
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
    r"(?:each )?equal|(?:additional|another) subscription periods?))"
)
_BY_ITSELF = re.compile(
    r"automatic|\bauto-?renew|\btacit|\bunless\b|\buntil\b|\b(?:shall|will) (?:be )?(?:renew|continue|extend)"
    r"|\b(?:renews|continues|rolls over)\b"
)
_BY_CHOICE = re.compile(r"\b(?:may|option|right to|mutual|if the parties)\b")
_NON_RENEWAL = Cues(
    [_ON_NOTICE],
    r"\bterm\b|termination|duration|renew",
    {
        r"non-? ?renewal|\bnot (?:to |be |wish to )*(?:renew|extend)": 2,
        r"\b(?:prior to|before|preceding|in advance of) (?:the |any |such |each )?(?:\w+ ){0,3}"
        r"(?:end|expir\w+|renewal|anniversary)": 1.5,
        r"\b(?:at|on) the (?:end|expir\w+) of .{0,30}term\b": 1.5,
        r"\brenew|then.current": 1,
        r"\bterminat|\bcancel": 0.5,
        r"\binsurance|\bcoverage|\bpolic(?:y|ies)\b|\bbreach|\bprices?\b|\bfees\b|\bnegotiat"
        r"|\bany (?:time|reason)|\bwhenever": -2,
    },
    enough=3,
)
_DOES_NOT = re.compile(
    rf"\b(?:{CONTRACT}|term) (?:does|shall|will) not (?:automatically renew|renew automatically)"
)


@dataclass(frozen=True)
class Renewal:
    length: Length
    automatic: bool


def renewal(
    statements: Sequence[Statement], term: Entry[Length] | None, has_end: bool
) -> tuple[Entry[Renewal] | None, Entry[Period] | None]:
    ranked = _RENEWAL.ranked(each for each in statements if each.has(*_WORDS) and RENEWS.search(each.lower))
    # A cover page may switch off what the standard terms provide.
    if any(_DOES_NOT.search(each.lower) and not each.has("if ", "unless", "event") for each in ranked):
        ranked = [each for each in ranked if not each.has("automatic")]
    lengths = ((each, _length(each, term)) for each in ranked)
    statement, length = next(((each, found) for each, found in lengths if found), (None, None))
    renews = None
    if statement and length and length.value and (has_end or length.value != "indefinite"):
        # A definition gives the length, and another sentence says how it comes about.
        sayings = ranked[:3] if re.search(_LABEL, statement.lower) else [statement]
        renews = Entry(Renewal(length.value, any(map(_is_automatic, sayings))), statement.sentence)
    return renews, _notice(statements, statement, ranked)


def _is_automatic(statement: Statement) -> bool:
    is_chosen = _BY_CHOICE.search(statement.lower, 0, first_term_ends(statement) + 60)
    is_agreed = re.search(
        r"(?:by|upon|on|to|with) (?:the )?(?:\w+ ){0,2}(?:mutual|written) (?:\w+ )?(?:agreement|consent)",
        statement.lower,
    )
    return statement.has("automatic", "auto-renew") or bool(
        _BY_ITSELF.search(statement.lower) and not (is_chosen or is_agreed)
    )


def _notice(
    statements: Sequence[Statement], on_length: Statement | None, on_renewal: Sequence[Statement]
) -> Entry[Period] | None:
    notices = [
        each
        for each in statements
        if _ON_NOTICE in each.types
        or (each.has("noti") and each.has("renew", "expir", "end of", "exten", "anniv"))
    ]
    candidates = [each for each in notices if re.search(_LABEL, each.lower[:80])]
    candidates += [on_length] if on_length else []
    candidates += [each for each in _NON_RENEWAL.ranked(notices) if on_renewal or _ON_NOTICE in each.types]
    candidates += [each for each in on_renewal[:1] if each.has("unless", "until", "subject to")]
    for following in statements[statements.index(on_length) + 1 :][:1] if on_length else ():
        is_other = following.has("breach", "default", "during", "remind")
        if following.has("renew", "expir", "end of") and not is_other:
            candidates.append(following)
    candidates += [each for each in statements if on_renewal and each.lower.startswith(_NOTICE_LABELS)]
    for each in candidates:
        if notice := notice_period(each):
            return each.citing(notice).value
    return None


def _length(statement: Statement, term: Entry[Length] | None) -> Found[Length] | None:
    start, spans = first_term_ends(statement), lengths_in(statement)
    if start == len(statement.text) or re.search(r"\b(?:not|no) (?:\w+ ){0,2}$", statement.before(start)):
        return None
    found = [Found[Length](each.value, each.start, each.end) for each in spans if each.start >= start]
    if every := _EVERY.search(statement.lower, max(0, start - 15)):
        length = (term.value if term else None) if every["same"] else Period(1, every.lastgroup or "")
        # "Annually for three-year terms" is three years.
        found.append(Found(length, every.end() + 25, every.end()))
    if found:
        return min(found, key=lambda each: each.start)
    if no_end := NO_END.search(statement.lower, start):
        return Found("indefinite", *no_end.span())
    # "Two five-year renewal terms"
    before = [each for each in spans if 0 <= start - each.end < 3]
    return Found(before[0].value, before[0].start, before[0].end) if before else None
