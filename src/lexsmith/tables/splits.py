"""The one splitter: stratified, and never through a group."""

import warnings
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from lexsmith.core.predictions import Integers
from lexsmith.core.task import Example
from lexsmith.tables.fingerprints import fingerprint, text_id


def assign_folds(strata: Sequence[Hashable], groups: Sequence[Hashable], folds: int, seed: int) -> Integers:
    """A fold number for each row. With fewer groups than `folds`, there are as many folds as groups."""
    stratum_of, group_of = numbered(strata), numbered(groups)
    group_count = int(group_of.max()) + 1
    folds = min(folds, group_count)
    assigned = np.zeros(len(strata), dtype=np.int64)
    if group_count < len(groups) and 2 <= folds <= np.bincount(stratum_of).max():
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")
            for fold, (_, held_out) in enumerate(splitter.split(assigned, stratum_of, group_of)):
                assigned[held_out] = fold
        return assigned
    # Groups of one row, or too few rows to balance: deal the groups out like cards, stratum by stratum.
    stratum_of_group = np.zeros(group_count, dtype=np.int64)
    stratum_of_group[group_of] = stratum_of
    order = np.lexsort((np.random.default_rng(seed).random(group_count), stratum_of_group))
    return (np.argsort(order) % folds)[group_of]


def fold_examples(examples: Sequence[Example], folds: int, seed: int, by: str | None = None) -> Integers:
    """Folds stratified by each row's rarest label, of the head `by` or of any. Groups stay together."""
    pairs = [[(head, label) for head, labels in e.labels.items() for label in labels] for e in examples]
    pairs = [[pair for pair in row if by in (None, pair[0])] for row in pairs]
    counts = Counter(pair for row in pairs for pair in row)
    strata = [min(row, key=counts.__getitem__, default=None) for row in pairs]
    return assign_folds(strata, units(examples), folds, seed)


def unrelated_to(held_out: Sequence[Example], examples: Sequence[Example]) -> list[Example]:
    """The examples that are not variants of a held-out row."""
    ids = {text_id(example.text) for example in held_out}
    return [example for example in examples if ids.isdisjoint(example.parents)]


def units(examples: Sequence[Example]) -> list[Hashable]:
    """What is independent of the rest: a row's group, or else its text."""
    return [("group", e.group) if e.group else fingerprint(e.text) for e in examples]


def numbered(values: Sequence[Hashable]) -> Integers:
    """Equal values get equal numbers, from 0, in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)
