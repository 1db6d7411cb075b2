"""A sentence that the model suspects, with the contract around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from lexsmith.reviewing.contracts.concerns import Cue
from lexsmith.reviewing.contracts.findings import Verdict
from lexsmith.reviewing.contracts.provisions import Reading

Support = Literal["specific", "general", "none"]
"""Whether the wording shows what is wrong, only a topic or a right of one party, or nothing."""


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
        if any(not cue.concern.general for cue in self.cues):
            return "specific"
        gives_right = self.topic not in (None, "other", "vague_term") and any(
            provision.holder and provision.stance == "right" for provision in self.reading.provisions[:1]
        )
        sided = any(cue.favoured or cue.burdened for cue in self.cues)
        return "general" if gives_right or sided else "none"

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
