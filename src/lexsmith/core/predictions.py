"""What a classifier answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lexsmith.core.task import Head, Task

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Integers = NDArray[np.integer]


@dataclass(frozen=True)
class HeadPredictions:
    """Arrays have a row per text and a column per label of the head."""

    head: Head
    chosen: Flags
    probabilities: Floats
    abstained: Flags
    """Per text: there is no answer, as for an empty text. Nothing is chosen, and probabilities are NaN
    unless the answer was only held back to reach a precision."""
    weighed: bool = True
    """False where a language model gave only words: the probabilities then just repeat the choices."""
    rationales: Sequence[str | None] | None = None
    unfamiliar: Flags | None = None
    """Per text: it is like nothing that the model was trained on. None if the model cannot tell."""

    def decisions(self) -> list[str | list[str] | None]:
        """Per text: a label, a list of labels for a multi-label head, or None for no answer."""
        labels = np.array(self.head.labels, dtype=object)
        if self.head.multi_label:
            answers = [labels[row].tolist() for row in self.chosen]
        else:
            answers = labels[self.chosen.argmax(axis=1)].tolist()
        return [None if silent else answer for answer, silent in zip(answers, self.abstained, strict=True)]


Predictions = Mapping[str, HeadPredictions]
"""By head name."""


class Classifier(Protocol):
    @property
    def task(self) -> Task: ...

    def predict(self, texts: Sequence[str]) -> Predictions: ...
