"""The one precision, recall and F1.

Functions take counts whose last axis is the label, so the same code scores one sample or a thousand
resamples. As in scikit-learn, a ratio with nothing to divide by is 0.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lexsmith.core.predictions import Flags, Floats


@dataclass(frozen=True)
class Scores:
    precision: Floats
    recall: Floats
    f1: Floats


@dataclass(frozen=True)
class Counts:
    hits: Floats
    predicted: Floats
    actual: Floats

    def per_label(self) -> Scores:
        return Scores(
            ratio(self.hits, self.predicted),
            ratio(self.hits, self.actual),
            ratio(2 * self.hits, self.predicted + self.actual),
        )

    def micro(self) -> Scores:
        return Counts(self.hits.sum(-1), self.predicted.sum(-1), self.actual.sum(-1)).per_label()

    def macro(self) -> Scores:
        """The mean over the labels that occur in the truth or in the predictions."""
        scores, labels = self.per_label(), (self.predicted + self.actual > 0).sum(-1)
        return Scores(*(ratio(s.sum(-1), labels) for s in (scores.precision, scores.recall, scores.f1)))


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    part, whole = np.broadcast_arrays(np.asarray(part, dtype=float), np.asarray(whole, dtype=float))
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)


def count(truth: Flags | Floats, chosen: Flags | Floats) -> Counts:
    """Counts from arrays of rows by labels. Given probabilities in place of choices, expected counts."""
    return Counts((truth * chosen).sum(0, dtype=float), chosen.sum(0, dtype=float), truth.sum(0, dtype=float))
