"""The learning curve: how the quick model scores on the rows set aside, as it is given more labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lexsmith.core.task import Example, Task
from lexsmith.evaluation.bootstrap import Bootstrap, Estimate, estimate
from lexsmith.learners.vocabulary import word_reader
from lexsmith.tables.examples import truth_of
from lexsmith.workbench.choosing import decided, fit_quick

_POINTS = 8
_FEWEST_TO_PLOT = 5
_FEWEST_TO_TELL = 30
_LARGEST_ERROR_IF_LEVEL = 0.04
_MOST_ROWS = 10_000


@dataclass(frozen=True)
class Point:
    labels: int
    macro_f1: Estimate


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    measured_on: int
    trend: Literal["unknown", "rising", "level"] = "unknown"
    """Whether the later half of the labels gained more than one standard error of a paired bootstrap."""


def learning_curve(train: Sequence[Example], set_aside: Sequence[Example], task: Task) -> Curve:
    """Every point is measured on the same rows, so that points can be compared. `train` is in order."""
    train, set_aside = train[:_MOST_ROWS], set_aside[:_MOST_ROWS]
    if min(len(train), len(set_aside)) < _FEWEST_TO_PLOT:
        return Curve([], len(set_aside))
    reader = word_reader([example.text for example in train])
    (head,) = task.heads
    truth = truth_of(set_aside, head).present
    bootstrap, scores, finds_several = Bootstrap(range(len(set_aside))), {}, False
    for size in np.unique(np.linspace(0, len(train), _POINTS + 1, dtype=int)[1:]).tolist():
        if model := fit_quick(train[:size], reader, task):
            chosen = decided(model.scores([example.text for example in set_aside]), head.multi_label)
            scores[size] = bootstrap.counts(truth, chosen).macro().f1
            finds_several = (truth & chosen).any(axis=0).sum() > 1
    points = [Point(size, estimate(samples)) for size, samples in scores.items()]
    halfway = scores.get(len(train) // 2)
    # A model that always gives one answer has a flat curve, but has not begun to learn.
    if halfway is None or len(set_aside) < _FEWEST_TO_TELL or not finds_several:
        return Curve(points, len(set_aside))
    gain = scores[len(train)] - halfway
    if gain[0] > (error := gain[1:].std()):
        return Curve(points, len(set_aside), "rising")
    return Curve(points, len(set_aside), "level" if error < _LARGEST_ERROR_IF_LEVEL else "unknown")
