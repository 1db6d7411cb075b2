"""Variants of texts, with some free words replaced and every other character left as it is."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from lexsmith.augmenting.protection import Protection, Slot
from lexsmith.augmenting.terms import tokens
from lexsmith.core.progress import track

_VARIANTS_PER_READING = 4
_TEXTS_PER_BLOCK = 512
_SUBSTITUTES_PER_WORD = 4
_DRAWS_PER_VARIANT = 5
# More slots are offered than a variant uses, so that variants differ, and some slots have no substitute.
_SPARE_SLOTS = 1.5


class Substitute(NamedTuple):
    word: str
    weight: float
    is_close: bool = True
    """Close in meaning. The others are used only in a text that has too few such."""


Suggestions = Mapping[Slot, Sequence[Substitute]]
"""Best first."""


class Suggester(Protocol):
    def knows(self, slot: Slot) -> bool: ...

    def suggest(self, texts: Sequence[str], slots: Sequence[Sequence[Slot]]) -> list[Suggestions]: ...


def substitute(
    texts: Sequence[str],
    counts: Sequence[int],
    suggester: Suggester,
    protection: Protection,
    share: float,
    seed: int,
) -> list[list[str]]:
    """Up to `counts[i]` distinct variants of each text. One reading by the model serves several."""
    variants: list[list[str]] = [[] for _ in texts]
    for first in track(range(0, len(texts), _TEXTS_PER_BLOCK), "Substituting"):
        readings = []
        for index in range(first, min(first + _TEXTS_PER_BLOCK, len(texts))):
            text = texts[index]
            free = [slot for slot in protection.slots(text) if suggester.knows(slot)]
            changes = max(1, round(share * len(tokens(text))))
            for done in range(0, counts[index] if free else 0, _VARIANTS_PER_READING):
                # Seeded by the text, so that a row's variants do not depend on the other rows.
                chance = random.Random(f"{seed} {done} {text!a}")
                slots = _apart(free, math.ceil(_SPARE_SLOTS * changes) + 1, chance)
                readings.append(
                    (index, slots, changes, min(counts[index], done + _VARIANTS_PER_READING), chance)
                )
        suggested = suggester.suggest([texts[r[0]] for r in readings], [r[1] for r in readings])
        for (index, _, changes, wanted, chance), suggestions in zip(readings, suggested, strict=True):
            allowed = _allowed(suggestions, protection)
            for _ in range(_DRAWS_PER_VARIANT * _VARIANTS_PER_READING if allowed else 0):
                variant = _draw(texts[index], allowed, changes, chance)
                if variant not in variants[index]:
                    variants[index].append(variant)
                if len(variants[index]) == wanted:
                    break
    return variants


def _apart(slots: Sequence[Slot], most: int, chance: random.Random) -> list[Slot]:
    """A random choice in which no two are neighbours, since a substitute must suit the words beside it."""
    chosen: set[int] = set()
    for index in chance.sample(range(len(slots)), len(slots)):
        neighbours = [sorted((index, other)) for other in (index - 1, index + 1) if other in chosen]
        if len(chosen) < most and all(slots[b].start - slots[a].end > 1 for a, b in neighbours):
            chosen.add(index)
    return [slots[index] for index in sorted(chosen)]


def _allowed(suggestions: Suggestions, protection: Protection) -> Suggestions:
    allowed = {
        slot: [each for each in offered if protection.allows(slot, each.word)]
        for slot, offered in suggestions.items()
    }
    close = {slot: [each for each in offered if each.is_close] for slot, offered in allowed.items()}
    best = close if sum(map(len, close.values())) > 1 else allowed
    return {slot: offered[:_SUBSTITUTES_PER_WORD] for slot, offered in best.items() if offered}


def _draw(text: str, allowed: Suggestions, changes: int, chance: random.Random) -> str:
    most = min(changes, len(allowed))
    slots = chance.sample(list(allowed), chance.randint(math.ceil(0.6 * most), most))
    pieces, position, shouting = [], 0, text.isupper()
    for slot in sorted(slots, key=lambda slot: slot.start):
        words, weights, _ = zip(*allowed[slot], strict=True)
        (word,) = chance.choices(words, weights)
        pieces += [text[position : slot.start], word.upper() if shouting else word]
        position = slot.end
    return "".join(pieces) + text[position:]
