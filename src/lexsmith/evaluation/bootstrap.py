"""Intervals from resampling whole groups, since rows of one contract or case are not independent."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexsmith.core.metrics import Counts
from lexsmith.core.predictions import Flags, Floats
from lexsmith.tables.splits import numbered

_RESAMPLES = 1000

_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def estimate(samples: Floats) -> Estimate:
    """From a statistic of `Bootstrap.sums`, whose first entry is for the data as it is."""
    low, high = np.percentile(samples[1:], [2.5, 97.5])
    return Estimate(float(samples[0]), float(low), float(high))


class Bootstrap:
    """Every call draws the same resamples, so differences between two models' statistics are paired."""

    def __init__(self, groups: Sequence[Hashable], seed: int = 0) -> None:
        group_of = numbered(groups)
        self._members = sparse.csr_array((np.ones(len(groups)), (group_of, np.arange(len(groups)))))
        self._seed = seed

    def sums(self, values: Flags | Floats) -> Floats:
        """Column sums of rows by columns: first of the data as it is, then of each resample."""
        by_group = self._members @ values.astype(float, copy=False)
        groups = len(by_group)
        random = np.random.default_rng(self._seed)
        sums = [by_group.sum(0, keepdims=True)]
        at_once = max(1, _CELLS_AT_ONCE // groups)
        for start in range(0, _RESAMPLES, at_once):
            draws = random.integers(groups, size=(min(at_once, _RESAMPLES - start), groups))
            times = np.array([np.bincount(draw, minlength=groups) for draw in draws], dtype=float)
            sums.append(times @ by_group)
        return np.concatenate(sums)

    def counts(self, truth: Flags, chosen: Flags | Floats) -> Counts:
        return Counts(
            *np.split(self.sums(np.hstack([truth * chosen, chosen, truth]).astype(float)), 3, axis=1)
        )
