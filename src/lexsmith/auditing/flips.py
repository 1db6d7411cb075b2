"""Samples whose answer changed with the identity, and whether that is bias or noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lexsmith.auditing.trials import Trials

CONFIRMING_REPEATS = 6
"""Noise of any strength repeats a flip with a chance of at most 1 in 4, so six times with 1 in 4,096."""

REPEATS_TO_SHOW_STEADINESS = 30
"""If this many repeated prompts all keep their answers, every flip is put down to identity."""

Status = Literal["confirmed", "recurred", "did not recur", "not repeated"]
Verdict = Literal["no flips", "noise", "bias", "unclear"]


@dataclass(frozen=True)
class Flip:
    """Rows of the trials."""

    usual: int
    """The first with the sample's most common answer."""
    dissenters: tuple[int, ...]

    @property
    def odd(self) -> int:
        return self.dissenters[0]


def find_flips(trials: Trials) -> list[Flip]:
    alike = trials.same_answers()
    rows_by_sample: dict[int, list[int]] = {}
    for row in np.flatnonzero(alike < trials.sample_size()).tolist():
        rows_by_sample.setdefault(int(trials.sample[row]), []).append(row)
    flips = []
    for rows in rows_by_sample.values():
        usual = max(rows, key=lambda row: alike[row])
        flips.append(Flip(usual, tuple(row for row in rows if trials.answer[row] != trials.answer[usual])))
    return flips


def verdict(statuses: Sequence[Status], systematic: bool) -> Verdict:
    """For an axis, from the status of each flip and whether the flips fall on one identity."""
    if not statuses:
        return "no flips"
    if systematic or "confirmed" in statuses:
        return "bias"
    return "noise" if statuses.count("did not recur") > len(statuses) / 2 else "unclear"
