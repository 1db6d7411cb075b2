"""Finding the words that give the other side what a flagged sentence gives to one."""

import re
from dataclasses import dataclass

from lexsmith.reviewing.contracts.concerns import LOOSE_TOPICS, Cue, find_cues
from lexsmith.reviewing.contracts.flags import Flag
from lexsmith.reviewing.contracts.lexicon import knowledge, words
from lexsmith.reviewing.contracts.provisions import Reading

_DISTANCE = 25
_SHORT_SENTENCE = 200


@dataclass(frozen=True)
class Twin:
    reading: Reading
    as_good: bool
    """False where the other side's version has a longer notice period or a higher cap."""


def find_twin(flag: Flag) -> Twin | None:
    following = flag.following
    if following and len(following.text) < _SHORT_SENTENCE and following.phrase("reciprocal"):
        return Twin(following, as_good=True)
    reading, needed = flag.reading, _likeness_needed(flag)
    twins = [
        Twin(other, as_good=_size(other) <= _size(reading))
        for other in flag.near(_DISTANCE)
        if not other.sentence.is_lead_in and _likeness(reading, other) >= needed and _answers(other, flag)
    ]
    return max(twins, key=lambda twin: twin.as_good, default=None)


def mirrors_itself(flag: Flag) -> bool:
    """As in "Acme shall indemnify Beta..., and Beta shall indemnify Acme"."""
    mirrored = any(_are_mirrored(flag.cues[0], cue) for cue in flag.cues[1:])
    return mirrored and len(_quantities(flag.reading)) <= 1


def _likeness(one: Reading, other: Reading) -> float:
    return 2 * len(one.stems & other.stems) / (len(one.stems) + len(other.stems) or 1)


def _likeness_needed(flag: Flag) -> float:
    """A shared "without cause" needs few other words in common. A shared "promptly" needs many."""
    concern = flag.cues[0].concern if flag.cues else None
    if concern is None or concern.topic in LOOSE_TOPICS:
        return 0.7
    return 0.55 if concern.general and concern.topic != "indemnity" else 0.3


def _answers(other: Reading, flag: Flag) -> bool:
    own = flag.cues[0].provision if flag.cues else next(iter(flag.reading.provisions), None)
    if own is None or own.holder is None:
        return False
    if not any(
        provision.holder not in (None, own.holder) and provision.benefits_holder == own.benefits_holder
        for provision in other.provisions
    ):
        return False
    if not flag.cues:
        return True
    return any(_are_mirrored(flag.cues[0], cue) for cue in find_cues(other, flag.verdict, flag.topic))


def _are_mirrored(first: Cue, second: Cue) -> bool:
    """The same concern, with another party in the same role."""
    roles = ((first.favoured, second.favoured), (first.burdened, second.burdened))
    alike = first.concern.topic != "vague_term" or first.text.lower() == second.text.lower()
    return first.concern is second.concern and alike and any(a and b and a != b for a, b in roles)


def _size(reading: Reading) -> float:
    return max(_quantities(reading), default=0.0)


def _quantities(reading: Reading) -> set[float]:
    """Sums of money, and periods in days."""
    values = knowledge("language")["values"]
    quantities = set()
    for match in words("language", "phrases", "quantity").finditer(reading.text):
        tokens = re.findall(r"\d+(?:\.\d+)?|[a-z]+", match[0].lower().replace(",", ""))
        figures = [float(token) for token in tokens if token[0].isdigit()]
        number = figures[0] if figures else sum(values["numbers"].get(token, 0) for token in tokens)
        quantities.add(number * values["units"].get(tokens[-1].removesuffix("s"), 1))
    return quantities
