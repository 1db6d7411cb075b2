"""Which of the cases around an overruling are the ones overruled."""

import re
from collections.abc import Iterable, Sequence

from lexsmith.reviewing.opinions.cues import Cue
from lexsmith.reviewing.opinions.mentions import Case, CaseIndex, Mention

_SENTENCES_BACK = 8
_MOST_CUES = 20
_END_OF_OBJECT = re.compile(
    r"\b(?:to the (?:\w+ )?extent|in ?so ?far as|because|since|in (?:light|view|favou?r) of"
    r"|as (?:inconsistent|contrary)|(?:and|but|while),?(?: we| instead| now| hereby| also){0,3},? "
    r"(?:hold|follow|adopt|approv|(?:re)?affirm|revers|remand|return|reinstat|adher|conclud|appl|join|leav"
    r"|quash|vacat|restor|retain|set aside|not\b))|, (?:the (?:Court|majority)|we|I|as(?! well))\b"
)
# A case that follows one of these is the authority relied on, or the one that is kept.
_SPARED = re.compile(
    r"\b(?:with|under|follow(?:s|ing|ed)?|see(?: also)?|cf\.|accord|citing|quoting|(?:re)?affirm(?:s|ing)?"
    r"|adopt|approve|reinstate|by|after|since|given|despite|unlike|contradicts?|survives?|misreads?|denied"
    r"|(?:light|view|favou?r|because|authority) of|(?:contrary|adhere|return|pursuant|opposed) to"
    r"|(?:rel(?:y|ies|ied|ying|iance)|based) (?:up)?on|(?:departs?|deviates?) from|aff['’]d|rev['’]d"
    r"|(?:today|stated|explained|given|discussed) in),?(?: e\.g\.,)?"
    r"(?: (?:our|the|this|its|Supreme|[Cc]ourt['’]s|recent|later|own)){0,5}"
    r"(?: (?:decisions?|holdings?|opinions?|rule|reasoning)(?: today)? (?:in|of))? $",
    re.IGNORECASE,
)
_LISTED = re.compile(r"(?:[\d\s,;.–\[\]-]|\([^()]{0,200}\)|supra|at|and|or){0,60}")
_POINTER = (
    r"(?P<pointer>(?:that|this|those|these|both|such|each|either)(?: \w+){0,2}? (?:decision|case|holding"
    r"|opinion|precedent|rule|ruling|language|dict[au]m?|statement|line|portion|part|authorit(?:y|ie))s?"
    r"|the (?:decision|case|holding|opinion)s?\b(?! (?:in|of|that))|it|its|they|them|both)\b"
)
_POINTER_AS_OBJECT = re.compile(rf" (?:(?:from|of|to|each of|all of) )?{_POINTER}", re.IGNORECASE)
_POINTER_AS_SUBJECT = re.compile(
    rf"(?<!with )(?<!to )(?<!of )\b{_POINTER}(?! is (?:time|clear|necessary))", re.IGNORECASE
)
_PLURAL = re.compile(r"(?:they|them|both|those|these|each)\b", re.IGNORECASE)
_OTHER_OBJECT = re.compile(
    r"[,;]|\b(?:argument|contention|claim|challenge|assertion|attempt|invitation|request)s?\b"
)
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
    cues = ([cue for cue in cues if cue.explicit] or cues)[:_MOST_CUES]
    found = [mention.case for cue in cues for mention in _governed(text, cue, mentions)]
    if not found and re.search(r"\bthe following\b", text, re.IGNORECASE):
        found = [mention.case for mention in mentions if mention.start > cues[0].end]
        for later in range(position + 1, len(sentences)):
            listed = index.mentions(later)
            if not listed or listed[0].start > 0 or re.search(r"\b(?:is|are|was|held)\b", sentences[later]):
                break
            found += [mention.case for mention in listed]
    if not found:
        uncited = _uncited(text, cues[0]) if cues[0].explicit else []
        found = uncited or _pointed_back_to(sentences, index, position, cues[0])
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
        return objects if cue.explicit or not _OTHER_OBJECT.search(text, cue.end, objects[0].start) else []
    nearest = [mention for mention in mentions if mention.end <= cue.start][-1:]
    if nearest and re.search(r", (?:a \w+ )?(?:which|that) (?:\w+ ){1,4}$", text[nearest[0].end : cue.start]):
        return nearest
    if _POINTER_AS_OBJECT.match(text, cue.end):
        return before
    # "We overrule, to the extent that they conflict, Smith and Jones."
    return (before or candidates) if cue.explicit and text[cue.end : cue.end + 1] in ",.:" else []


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
    kept: list[Mention] = []
    spared, previous_end = False, start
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


def _pointed_back_to(sentences: Sequence[str], index: CaseIndex, position: int, cue: Cue) -> list[Case]:
    text = sentences[position]
    if cue.passive:
        pointer = _POINTER_AS_SUBJECT.search(text, 0, cue.start)
    else:
        pointer = _POINTER_AS_OBJECT.match(text, cue.end)
    if not pointer:
        return []
    plural = _PLURAL.match(pointer["pointer"]) is not None
    # A bare "it" reaches less far than "that decision".
    reach = _SENTENCES_BACK if " " in pointer["pointer"] else _SENTENCES_BACK // 2
    found: list[Case] = []
    for earlier in range(position - 1, max(-1, position - 1 - reach), -1):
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
