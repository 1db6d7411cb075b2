"""Finding what settles a loose word: a measure, or a promise to agree on one, in or beside its sentence."""

import re
from collections.abc import Sequence

from lexsmith.reviewing.contracts.concerns import Cue
from lexsmith.reviewing.contracts.flags import Flag
from lexsmith.reviewing.contracts.lexicon import content_stems, words
from lexsmith.reviewing.contracts.provisions import Reading

# How many characters before and after a word a phrase may stand and still qualify it.
_BEFORE = 50
_AFTER = 200


def find_measure(flag: Flag) -> str | None:
    """The first measure, if every loose word has one."""
    if flag.support != "specific" and (limit := _measure_in(flag.reading, ("any", "purpose"))):
        return limit
    if not flag.cues:
        return None
    measures = [_measure_of(cue, flag) for cue in flag.cues]
    return measures[0] if all(measures) else None


def find_later_agreement(flag: Flag) -> str | None:
    if not flag.cues:
        return flag.reading.phrase("agreed_later")
    if not all(cue.concern.bounds for cue in flag.cues):
        return None
    following = flag.following
    if (
        following
        and (later := following.phrase("agreed_later"))
        and _continues(following, flag.cues[0], flag)
    ):
        return later
    start, end = min(cue.start for cue in flag.cues), max(cue.end for cue in flag.cues)
    return flag.reading.phrase("agreed_later", max(0, start - 2 * _BEFORE), end + _AFTER)


def _measure_of(cue: Cue, flag: Flag) -> str | None:
    if not cue.concern.bounds:
        return None
    reading, kinds = flag.reading, (*cue.concern.bounds, "any")
    # A measure that belongs to another party's duty in the same sentence settles nothing.
    holder = cue.provision.holder if cue.provision else None
    others = [p.start for p in reading.provisions if p.start > cue.end and p.holder not in (None, holder)]
    if measure := _measure_in(reading, kinds, max(0, cue.start - _BEFORE), min([cue.end + _AFTER, *others])):
        return measure
    for neighbour in flag.near(1):
        if (measure := _measure_in(neighbour, kinds)) and _continues(neighbour, cue, flag):
            return measure
    return None


def _measure_in(reading: Reading, kinds: Sequence[str], start: int = 0, end: int | None = None) -> str | None:
    found = (reading.find(words("guidelines", "bounds", kind), start, end) for kind in kinds)
    return next(filter(None, found), None)


def _continues(neighbour: Reading, cue: Cue, flag: Flag) -> bool:
    """Whether the neighbour speaks of the same matter, rather than merely holding a number."""
    word = re.escape(cue.text.split()[0][:8])
    if re.search(rf"(?i)[\"“‘']{word}|\b{word}\w*(?: \w+){{0,2}}\W? (?:means?|shall mean)\b", neighbour.text):
        return True
    holder = cue.provision.holder if cue.provision else None
    holders = {provision.holder for provision in neighbour.provisions} - {None}
    if holder and holders and holder not in holders and neighbour.phrase("agreed_later") is None:
        return False
    same_clause = neighbour.sentence.clause == flag.reading.sentence.clause
    refers_back = words("guidelines", "phrases", "continuation").match(neighbour.text)
    if neighbour is flag.following and same_clause and refers_back:
        return True
    action = flag.reading.action(cue.provision) if cue.provision else None
    matter = content_stems(flag.reading.mentions.mask(action)) if action else flag.reading.stems
    shared = matter & neighbour.stems
    same_verb = same_clause and action and shared & content_stems(action.split()[0])
    return bool(same_verb) or len(shared) >= max(1, len(matter - content_stems(cue.text)) / 2)
