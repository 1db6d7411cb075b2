"""A sentence that the model suspects, with the contract around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from lexsmith.reviewing.contracts.concerns import Cue
from lexsmith.reviewing.contracts.findings import Verdict
from lexsmith.reviewing.contracts.provisions import Reading

Support = Literal["specific", "general", "none"]
"""Whether the wording shows what is wrong, only what the sentence is about, or neither."""


@dataclass(frozen=True)
class Flag:
    readings: Sequence[Reading]
    index: int
    verdict: Verdict
    topic: str | None
    cues: Sequence[Cue]

    @property
    def reading(self) -> Reading:
        return self.readings[self.index]

    @property
    def support(self) -> Support:
        if not self.cues:
            return "none"
        return "general" if all(cue.concern.general for cue in self.cues) else "specific"

    @property
    def following(self) -> Reading | None:
        return next(self._beyond(1, 1), None)

    @property
    def preceding(self) -> Reading | None:
        return next(self._beyond(-1, 1), None)

    def near(self, distance: int) -> Iterator[Reading]:
        """Up to this many sentences on each side, headings aside."""
        yield from self._beyond(1, distance)
        yield from self._beyond(-1, distance)

    def _beyond(self, direction: int, distance: int) -> Iterator[Reading]:
        for index in range(self.index + direction, self.index + direction * (distance + 1), direction):
            if 0 <= index < len(self.readings) and not self.readings[index].sentence.is_heading:
                yield self.readings[index]
