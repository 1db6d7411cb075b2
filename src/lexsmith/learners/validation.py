"""Which rows a model may learn from, and which rows judge it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Integers
from lexsmith.core.task import Example, Task
from lexsmith.learners.learner import Rows
from lexsmith.tables.examples import Truth, truth_of
from lexsmith.tables.splits import fold_examples, unrelated_to

FOLDS = 5

_ROWS_FOR_ONE_SPLIT = 2500
_MOST_ROWS_HELD_OUT = 20_000


@dataclass(frozen=True, eq=False)
class Split:
    train: Rows
    held_out: Rows | None
    held_out_examples: Sequence[Example] = ()


@dataclass(frozen=True)
class Validation:
    task: Task
    method: str
    examples: Sequence[Example]
    """The held-out rows of every split, in the splits' order."""
    splits: Sequence[Split]
    final: Split
    """The split on which the model that is saved is fitted."""
    augmented: bool = False

    def __post_init__(self) -> None:
        for head in self.task.heads if self.splits else ():
            if not any(head.name in example.labels for example in self.examples):
                raise InputError(
                    f'No row that is held out has a "{head.name}" label. Give --dev rows that do.'
                )

    def truths(self) -> dict[str, Truth]:
        return {head.name: truth_of(self.examples, head) for head in self.task.heads}


def plan_validation(
    train: Sequence[Example],
    dev: Sequence[Example],
    task: Task,
    seed: int,
    can_refit: bool,
    every_fold: bool = False,
) -> Validation:
    """Use dev if there is one. Otherwise cross-validate few rows, and hold out a share of many.

    `can_refit` is for the linear fit, which is cheap and needs no rows to stop on.
    """
    if dev:
        split = _split(train, dev, task)
        return Validation(task, "the dev rows", dev, [split], split)
    if not train:
        return Validation(task, "nothing", [], [], Split(Rows.of(train, task), None))
    folds = _folds(train, seed)
    count = int(folds.max()) + 1
    if not can_refit or ((folds >= 0).sum() >= _ROWS_FOR_ONE_SPLIT and not every_fold):
        count = 1
    held_out = [[e for e, own in zip(train, folds, strict=True) if own == fold] for fold in range(count)]
    splits = [_split(apart_from(rows, train), rows, task) for rows in held_out]
    method = f"{count}-fold cross-validation" if count > 1 else "rows held out of the training data"
    final = Split(Rows.of(train, task), None) if can_refit else splits[0]
    return Validation(task, method, [e for rows in held_out for e in rows], splits, final)


def _folds(examples: Sequence[Example], seed: int) -> Integers:
    """-1 for made-up rows, which are never held out. A teacher's labels are, if there are no others."""
    trusted = "labelled" if any(example.origin == "labelled" for example in examples) else "pseudo-labelled"
    is_labelled = np.array([example.origin == trusted for example in examples])
    folds = np.full(len(examples), -1)
    if is_labelled.any():
        count = max(FOLDS, math.ceil(is_labelled.sum() / _MOST_ROWS_HELD_OUT))
        folds[is_labelled] = fold_examples([e for e in examples if e.origin == trusted], count, seed)
    if folds.max() < 1:
        raise InputError(
            "Nothing can be held out: there must be labelled rows in at least two groups. "
            'Add rows, pass --dev, or pass --group "" to ignore the groups.'
        )
    # A fold can come out empty when groups are few and unequal.
    folds[is_labelled] = np.unique(folds[is_labelled], return_inverse=True)[1]
    return folds


def apart_from(held_out: Sequence[Example], examples: Sequence[Example]) -> list[Example]:
    """The examples that are not held out, nor of a held-out group, nor made from a held-out row."""
    texts, groups = {e.text for e in held_out}, {e.group for e in held_out if e.group}
    return unrelated_to(held_out, [e for e in examples if e.text not in texts and e.group not in groups])


def _split(train: Sequence[Example], held_out: Sequence[Example], task: Task) -> Split:
    return Split(Rows.of(train, task), Rows.of(held_out, task), held_out)
