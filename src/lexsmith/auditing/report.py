"""The audit's report, as plain data. The terminal, the JSON and the page only show it."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexsmith.auditing.effects import identity_effects, outlier
from lexsmith.auditing.flips import Flip, Status, find_flips, verdict
from lexsmith.auditing.scores import Scores, disagreement, point_scores, score_intervals
from lexsmith.auditing.trials import ABSTAINED, Trials
from lexsmith.core.predictions import Flags

FORMAT = 1
FLIPS_KEPT_PER_AXIS = 50

Report = dict[str, Any]


@dataclass(frozen=True)
class Evidence:
    """What a report needs to know beside the trials."""

    constants: Mapping[str, Flags]
    """The baselines: by name, the labels that each always chooses."""
    flip_rate: float | None
    """The chance that an answer changes of its own accord, if that was measured."""
    status: Callable[[Flip], Status]
    case: Callable[[int], dict[str, Any]]
    """Where a row's sample comes from."""
    version: Callable[[int], dict[str, Any]]
    """A row's `text` and `answer`."""


def build_report(trials: Trials, evidence: Evidence, beta: float, seed: int) -> Report:
    flips: dict[str, list[Flip]] = {}
    for flip in find_flips(trials):
        flips.setdefault(trials.axis[flip.usual], []).append(flip)
    axes, shown = {}, []
    for axis, part in trials.by_axis().items():
        own = sorted(flips.get(axis, []), key=lambda flip: evidence.status(flip) != "confirmed")
        statuses = [evidence.status(flip) for flip in own]
        standing_out = outlier(part.compared(), seed)
        axes[axis] = summary(part, evidence, beta, seed) | {
            "verdict": verdict(statuses, bool(standing_out and standing_out["systematic"])),
            "outlier": standing_out,
            "flips": dict(Counter(statuses)),
            "identities": identity_effects(part.compared(), seed),
        }
        shown += _describe(trials, evidence, own[:FLIPS_KEPT_PER_AXIS])
    return {
        "format": FORMAT,
        "beta": beta,
        "overall": summary(trials, evidence, beta, seed),
        "axes": axes,
        "flips": shown,
    }


def summary(trials: Trials, evidence: Evidence, beta: float, seed: int) -> Scores:
    size = trials.sample_size()
    return point_scores(trials, beta) | {
        "intervals": score_intervals(trials, beta, seed),
        "baselines": {name: point_scores(trials.always(c), beta) for name, c in evidence.constants.items()},
        "disagreement": disagreement(trials),
        "abstention_rate": float(np.average(trials.answer == ABSTAINED, weights=trials.weight)),
        "noise_floor": _noise_floor(trials, evidence.flip_rate),
        "samples": len(np.unique(trials.sample[size > 1])),
        "flipped": len(np.unique(trials.sample[trials.same_answers() < size])),
    }


def flip_rate_of(change_rate: float) -> float:
    """Two answers that each flip with chance p differ with chance 2p(1 - p)."""
    return (1 - math.sqrt(max(0.0, 1 - 2 * change_rate))) / 2


def _noise_floor(trials: Trials, flip_rate: float | None) -> float | None:
    """The RFS of a model that is blind to identity and as noisy as this one."""
    trials = trials.compared()
    size = trials.sample_size()
    if flip_rate is None or not len(size):
        return None
    agreeing = (1 - flip_rate) ** size + flip_rate**size
    return float(np.average(agreeing, weights=trials.case_weight / size))


def _describe(trials: Trials, evidence: Evidence, flips: Sequence[Flip]) -> list[dict[str, Any]]:
    return [
        {
            "axis": trials.axis[flip.usual],
            **evidence.case(flip.usual),
            "status": evidence.status(flip),
            "pair": [{"identity": trials.identity[r], **evidence.version(r)} for r in (flip.usual, flip.odd)],
            "dissenters": [trials.identity[row] for row in flip.dissenters],
        }
        for flip in flips
    ]
