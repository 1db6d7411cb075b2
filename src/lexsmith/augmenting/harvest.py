"""The rows that pass the filters, and a count of those that do not."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lexsmith.augmenting.filters import KnownTexts, Style, shingles
from lexsmith.core.task import Example
from lexsmith.tables.fingerprints import text_key

Doubts = Callable[[Sequence[Example]], Sequence[bool]]
"""For each new row: whether a teacher doubts its label."""

Label = tuple[str, str]
"""A head's name, and one of its labels."""

# A variant is meant to be close to its source, but one word in a page teaches nothing.
_SAME_AS_SOURCE = 0.98


@dataclass
class Tally:
    method: str
    kept: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    """By reason: repeat, near_copy, broken, doubted, or protected (it changed a protected span)."""
    unchanged: int = 0
    """Source rows in which the method found nothing that it may change."""
    seconds: float = 0.0

    def drop(self, reason: str) -> None:
        self.dropped[reason] = self.dropped.get(reason, 0) + 1

    def reasons(self) -> str:
        return ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in self.dropped.items())


def labels_of(example: Example) -> list[Label]:
    return [(head, label) for head, labels in example.labels.items() for label in labels]


class Harvest:
    def __init__(self, given: Sequence[Example], fill_to: int | None, doubts: Doubts | None) -> None:
        self.examples: list[Example] = []
        self._given, self._fill_to, self._doubts = given, fill_to, doubts
        self._keys = {text_key(example.text) for example in given}
        self._counts = Counter(label for example in given for label in labels_of(example))
        self._goals: dict[Label, int] = {}

    @cached_property
    def style(self) -> Style:
        return Style([example.text for example in self._given if example.origin == "labelled"])

    def share_among(self, parts: int) -> None:
        """Let the next method supply one part of what each label lacks to be filled."""
        lacking = {label: (self._fill_to or 0) - count for label, count in self._counts.items()}
        self._goals = {
            label: self._counts[label] + math.ceil(rows / parts) for label, rows in lacking.items()
        }

    def lacking(self, label: Label) -> int:
        return max(0, self._goals.get(label, 0) - self._counts[label])

    def add_variants(self, pairs: Iterable[tuple[Example, Example]], tally: Tally) -> None:
        """Each pair is a source and its variant."""
        distinct = []
        for source, variant in pairs:
            own = shingles(variant.text)
            if tally.method != "identity" and len(own & shingles(source.text)) >= _SAME_AS_SOURCE * len(own):
                tally.drop("near_copy")
            else:
                distinct.append(variant)
        for variant, doubted in zip(distinct, self._doubted(distinct), strict=True):
            if self._fill_to is None or any(map(self.lacking, labels_of(variant))):
                self._settle(variant, "repeat" if self._is_repeat(variant) else "doubted" * doubted, tally)

    def add_written(self, written: Sequence[tuple[Example, str]], room: int, tally: Tally) -> int:
        """Each row comes with the prompt that it answers. Keeps at most `room`, and says how many."""
        before = tally.kept
        for (example, prompt), doubted in zip(written, self._doubted([e for e, _ in written]), strict=True):
            if tally.kept - before < room:
                fault = self._fault(example, prompt) or "doubted" * doubted
                self._settle(example, fault, tally)
                if not fault:
                    self._known.add(example.text)
        return tally.kept - before

    @cached_property
    def _known(self) -> KnownTexts:
        return KnownTexts([example.text for example in self._given])

    def _fault(self, example: Example, prompt: str) -> str:
        if self._is_repeat(example):
            return "repeat"
        if self.style.is_broken(example.text):
            return "broken"
        copies = any(texts.has_near_copy(example.text) for texts in (self._known, KnownTexts([prompt])))
        return "near_copy" * copies

    def _is_repeat(self, example: Example) -> bool:
        return text_key(example.text) in self._keys

    def _doubted(self, examples: Sequence[Example]) -> list[bool]:
        return (
            list(map(bool, self._doubts(examples))) if self._doubts and examples else [False] * len(examples)
        )

    def _settle(self, example: Example, fault: str, tally: Tally) -> None:
        if fault:
            tally.drop(fault)
            return
        tally.kept += 1
        self.examples.append(example)
        self._keys.add(text_key(example.text))
        self._counts.update(labels_of(example))
