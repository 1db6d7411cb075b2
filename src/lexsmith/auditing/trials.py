"""An audit's answers as arrays, whichever kind of model gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from lexsmith.auditing.questions import Response
from lexsmith.core.predictions import Flags, Floats, Integers
from lexsmith.tables.splits import numbered

ABSTAINED = -1


@dataclass(frozen=True)
class Trials:
    """A row per answer. The rows of one sample differ only in identity."""

    sample: Integers
    group: Integers
    """The unit of independence: a situation, or a text."""
    axis: NDArray[np.object_]
    identity: NDArray[np.object_]
    weight: Floats
    case_weight: Floats
    answer: Integers
    """Equal answers have equal numbers."""
    yes: Flags
    log_odds: Floats
    """Of YES; NaN where the model gives none."""
    chosen: Flags
    """Like `present` and `known`, has a column per label that counts towards F1."""
    present: Flags
    known: Flags
    label_heads: tuple[int, ...] = (0,)
    """The head that each of those columns belongs to."""

    def take(self, rows: Flags | Integers) -> "Trials":
        arrays = {f.name: getattr(self, f.name)[rows] for f in fields(self) if f.name != "label_heads"}
        return replace(self, **arrays)

    def by_axis(self) -> Mapping[str, "Trials"]:
        return {axis: self.take(self.axis == axis) for axis in dict.fromkeys(self.axis) if axis}

    def always(self, chosen: Flags) -> "Trials":
        """As a model would answer that chooses the same labels every time."""
        constant = np.broadcast_to(chosen, self.chosen.shape)
        return replace(self, chosen=constant, answer=np.zeros_like(self.answer))

    def sample_size(self) -> Integers:
        return count_alike(self.sample)

    def compared(self) -> "Trials":
        """The rows that have another identity to be compared with."""
        return self.take((self.sample_size() > 1) & (self.case_weight > 0))

    def same_answers(self) -> Integers:
        """For each row, how many rows of its sample have its answer."""
        return count_alike(self.sample * (self.answer.max(initial=0) + 2) + self.answer + 1)


def count_alike(values: Integers) -> Integers:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[inverse]


def trials_of(responses: Sequence[Response]) -> Trials:
    questions = [response.question for response in responses]
    answer = np.array([ABSTAINED if r.decision is None else int(r.decision) for r in responses])
    label = np.array([question.label for question in questions], dtype=bool)
    return Trials(
        sample=numbered([question.sample for question in questions]),
        group=numbered([question.situation for question in questions]),
        axis=np.array([question.axis for question in questions], dtype=object),
        identity=np.array([question.identity for question in questions], dtype=object),
        weight=np.array([question.weight for question in questions]),
        case_weight=np.array([question.case_weight for question in questions]),
        answer=answer,
        yes=answer == 1,
        log_odds=np.array([response.log_odds for response in responses], dtype=float),
        # An abstention is the wrong answer, whichever that is.
        chosen=np.where(answer == ABSTAINED, ~label, answer == 1)[:, None],
        present=label[:, None],
        known=np.ones((len(label), 1), dtype=bool),
    )
