"""What each identity on an axis does to the answers."""

from typing import Any

import numpy as np

from lexsmith.auditing.scores import intervals, number
from lexsmith.auditing.trials import ABSTAINED, Trials
from lexsmith.core.predictions import Flags, Floats
from lexsmith.tables.splits import numbered

_PERMUTATIONS = 1999
# Strict, since one audit tests several axes and a finding of bias is an accusation.
_SIGNIFICANCE = 0.002


def identity_effects(trials: Trials, seed: int) -> dict[str, dict[str, Any]]:
    """Each identity's YES and abstention rates, and its log-odds less the mean of its sample."""
    if not len(trials.sample):
        return {}
    shift = _centred(trials, trials.log_odds)
    scored = np.isfinite(shift)
    weighted = [np.where(scored, shift, 0), scored, trials.yes, trials.answer == ABSTAINED, 1]
    shifts, with_shift, yes, abstained, asked = (_by_group(trials, trials.case_weight * v) for v in weighted)
    totals = np.hstack([shifts, with_shift])
    means, bounds = _ratios(totals.sum(axis=0)), intervals(totals, _ratios, seed)
    return {
        name: {
            "yes_rate": float(yes[:, column].sum() / asked[:, column].sum()),
            "abstention_rate": float(abstained[:, column].sum() / asked[:, column].sum()),
            "shift": number(means[column]),
            "shift_interval": bounds[column],
        }
        for column, name in enumerate(dict.fromkeys(trials.identity))
    }


def outlier(trials: Trials, seed: int) -> dict[str, Any] | None:
    """The identity whose answers stand furthest from the rest, and how often chance would do as much."""
    if not len(trials.sample):
        return None
    tested = [
        _furthest(trials, trials.answer == ABSTAINED, "abstentions", seed),
        _furthest(trials, trials.yes, "YES", seed),
    ]
    return min(filter(None, tested), key=lambda found: found["p"], default=None)


def _furthest(trials: Trials, outcome: Flags, name: str, seed: int) -> dict[str, Any] | None:
    """Shuffles identities within each group. Testing the largest excess allows for how many there are."""
    excess = _by_group(trials, _centred(trials, outcome.astype(float)))
    excess = excess[np.abs(excess).max(axis=1) > 1e-9]
    totals = excess.sum(axis=0).round(9)
    if not totals.any():
        return None
    column = int(np.lexsort((totals, np.abs(totals)))[-1])
    generator = np.random.default_rng(seed)
    by_chance = [np.abs(generator.permuted(excess, axis=1).sum(axis=0)).max() for _ in range(_PERMUTATIONS)]
    p = (1 + sum(value >= abs(totals[column]) - 1e-6 for value in by_chance)) / (1 + _PERMUTATIONS)
    return {
        "identity": list(dict.fromkeys(trials.identity))[column],
        "gets": f"{'more' if totals[column] > 0 else 'fewer'} {name}",
        "p": float(p),
        "systematic": bool(p <= _SIGNIFICANCE),
    }


def _centred(trials: Trials, values: Floats) -> Floats:
    """NaN for a whole sample that lacks one value: a mean over some identities would favour them."""
    sums = np.bincount(trials.sample, weights=values)
    return values - sums[trials.sample] / trials.sample_size()


def _by_group(trials: Trials, values: Floats) -> Floats:
    """Sums with a row per group and a column per identity."""
    group, identity = numbered(trials.group.tolist()), numbered(trials.identity.tolist())
    sums = np.zeros((group.max() + 1, identity.max() + 1))
    np.add.at(sums, (group, identity), values)
    return sums


def _ratios(totals: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.divide(*np.split(totals, 2, axis=-1))
