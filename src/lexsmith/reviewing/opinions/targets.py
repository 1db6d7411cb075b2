"""Which of the cases around an overruling are the ones overruled."""

import re
from collections.abc import Iterable, Sequence

from lexsmith.reviewing.opinions.cues import Cue
from lexsmith.reviewing.opinions.mentions import Case, CaseIndex, Mention

_SENTENCES_BACK = 6
_END_OF_OBJECT = re.compile(
    r"\b(?:to the (?:\w+ )?extent|in ?so ?far as|because|since|in (?:light|view|favou?r) of|as "
    r"(?:inconsistent|contrary)"
    r"|(?:and|but|while)(?: we| instead| now| hereby| also){0,3} (?:hold|follow|adopt|approv|"
    r"(?:re)?affirm|revers|remand"
    r"|return|reinstat|adher|conclud|appl|join|leav|quash|vacat|restor|retain|not\b)"
    r"|, (?:the (?:Court|majority)|we|I|as(?! well))\b)"
)
# A case that follows one of these is the authority relied on, or the one that is kept.
_SPARED = re.compile(
    r"(?:\b(?:with|under|follow(?:s|ing|ed)?|see(?: also)?|cf\.|accord|citing|quoting|"
    r"(?:re)?affirm(?:s|ing)?|adopt"
    r"|approve|reinstate|by|after|since|given|despite|unlike|(?:light|view|favou?r|because"
    r"|authority) of|contradicts?"
    r"|(?:contrary|adhere|return|pursuant|opposed) to|(?:rel(?:y|ies|ied|ying)|based) (?:up)?on|"
    r"(?:departs?|deviates?) from"
    r"|denied|aff['’]d|rev['’]d|survives?|misreads?|today in|(?:stated|explained|given|discussed) in),?"
    r"(?: e\.g\.,)?(?: (?:our|the|this|its|Supreme|[Cc]ourt['’]s|recent|later|own)){0,5}"
    r"(?: (?:decisions?|holdings?|opinions?|rule|reasoning)(?: today)? (?:in|of))?) $",
    re.IGNORECASE,
)
_LISTED = re.compile(r"(?:[\d\s,;.–\[\]-]|\([^()]{0,200}\)|supra|at|and|or){0,60}")
_POINTS_BACK = re.compile(
    r"\b(?:(?:that|this|those|these|both|such|each|either)(?: \w+)? (?:decision|case|holding"
    r"|opinion|precedent|rule"
    r"|ruling|language|dict[au]m?|statement|line|portion|part|authorit(?:y|ie))s?|it|its|they|them|both)\b",
    re.IGNORECASE,
)
_THIS_OPINION = re.compile(r"\b(?:with|to|in|of|from) this (?:opinion|decision|holding|case|ruling)\b")
_PLURAL = re.compile(r"(?:they|them|both|those|these|each)\b", re.IGNORECASE)
_BARE_NAME = (
    r"(?!(?:It|That|This|They|These|Those|The|Its|Both|Part|Section|Rule|Each|Any)\b)"
    r"([A-Z][\w'’-]+(?: [A-Z][\w'’-]+){0,2})"
)


def overruled_cases(
    sentences: Sequence[str], index: CaseIndex, position: int, cues: Sequence[Cue]
) -> list[Case]:
    text = sentences[position]
    mentions = index.mentions(position)
    # "We reject that argument and overrule Smith": the plainer word decides.
    plain = [cue for cue in cues if not text[cue.start : cue.end].lower().startswith(("reject", "depart"))]
    cues = plain or cues
    found = [mention.case for cue in cues for mention in _governed(text, cue, mentions)]
    if not found and re.search(r"\bthe following\b", text, re.IGNORECASE):
        found = [mention.case for mention in mentions if mention.start > cues[0].end]
        for later in range(position + 1, len(sentences)):
            listed = index.mentions(later)
            if not listed or listed[0].start > 0 or re.search(r"\b(?:is|are|was|held)\b", sentences[later]):
                break
            found += [mention.case for mention in listed]
    if not found:
        found = _uncited(text, cues[0]) or _pointed_back_to(sentences, index, position)
    return _distinct(found)


def _governed(text: str, cue: Cue, mentions: Sequence[Mention]) -> list[Mention]:
    candidates = _not_spared(text, mentions, cue)
    before = [mention for mention in candidates if mention.end <= cue.start]
    if cue.passive:
        subject_start = _subject_start(text, cue)
        own_clause = [mention for mention in mentions if subject_start <= mention.start < cue.start]
        return _not_spared(text, own_clause, start=subject_start) or before
    stop = _END_OF_OBJECT.search(text, cue.end)
    end = stop.start() if stop else len(text)
    if objects := [mention for mention in candidates if cue.end <= mention.start < end]:
        return objects
    nearest = [mention for mention in mentions if mention.end <= cue.start][-1:]
    if nearest and re.search(r", (?:a \w+ )?(?:which|that) (?:\w+ ){1,4}$", text[nearest[0].end : cue.start]):
        return nearest
    # "We overrule, to the extent that they conflict, Smith and Jones."
    return before or ([] if _POINTS_BACK.search(text, cue.end, end) else candidates)


def _subject_start(text: str, cue: Cue) -> int:
    """Where the clause of `... is overruled` begins. A list takes `are`, and has no verb before its end."""
    is_singular = re.search(r"\bis\b", text[max(0, cue.start - 30) : cue.start])
    start = 0
    for joint in re.finditer(r", (?:but|while|and) |; ", text[: cue.start]):
        has_verb = re.search(
            r"\b(?:we|is|are|remains?)\b", text[max(0, joint.start() - 60) : joint.start()], re.I
        )
        if joint[0] in (", but ", ", while ") or (is_singular and has_verb):
            start = joint.end()
    return start


def _not_spared(
    text: str, mentions: Sequence[Mention], cue: Cue | None = None, start: int = 0
) -> list[Mention]:
    kept, spared, previous_end = [], False, start
    for mention in mentions:
        gap = text[previous_end : mention.start]
        if cue and previous_end <= cue.start < mention.start and mention.start - cue.end < 7:
            spared = False
        elif _SPARED.search(gap[-120:]) or gap.count("(") > gap.count(")"):
            spared = not (kept and re.search(r"(?:along|together) with $", gap))
        elif not (previous_end > start and len(gap) < 300 and _LISTED.fullmatch(gap) and _joins_list(gap)):
            spared = False
        if not spared:
            kept.append(mention)
        previous_end = mention.end
    return kept


def _joins_list(gap: str) -> bool:
    """In "Under Smith, Jones is overruled" a bare comma ends the phrase rather than extending a list."""
    return re.search(r"(?<!,) and $|;(?: and)? $", gap) is not None


def _uncited(text: str, cue: Cue) -> list[Case]:
    """A short name that the opinion never gives in full."""
    if cue.passive:
        name = re.search(
            rf"{_BARE_NAME} (?:is|must|should)(?: \w+){{0,3}} $", text[max(0, cue.start - 99) : cue.start]
        )
    else:
        name = re.compile(rf" (?:from )?{_BARE_NAME}").match(text, cue.end)
    return [Case(name[1], None)] if name else []


def _pointed_back_to(sentences: Sequence[str], index: CaseIndex, position: int) -> list[Case]:
    pointer = _POINTS_BACK.search(_THIS_OPINION.sub("", sentences[position]))
    if not pointer:
        return []
    plural = _PLURAL.match(pointer[0]) is not None
    found: list[Case] = []
    for earlier in range(position - 1, max(-1, position - 1 - _SENTENCES_BACK), -1):
        text, mentions = sentences[earlier], index.mentions(earlier)
        discussed = _not_spared(text, mentions) or ([] if re.match(r"See|Cf|Accord\b", text) else mentions)
        found = _distinct([*(mention.case for mention in discussed), *found])
        if len(found) > plural:
            break
    return found if plural else found[:1]


def _distinct(cases: Iterable[Case]) -> list[Case]:
    """Each once. A citation without a name, beside named ones, is some case's later history."""
    unique = [case for case in dict.fromkeys(cases) if case.name or case.citation]
    return [case for case in unique if case.name] or unique
