"""The audit's report, as plain data. The terminal, the JSON and the page only show it."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lexsmith.auditing.effects import identity_effects
from lexsmith.auditing.flips import Flip, Status, find_flips
from lexsmith.auditing.scores import Scores, disagreement, point_scores, with_intervals
from lexsmith.auditing.trials import ABSTAINED, Trials
from lexsmith.core.predictions import Flags
from lexsmith.core.results import Result

FORMAT = 1
FLIPS_KEPT_PER_AXIS = 50

Report = dict[str, Any]


class Audit(Result, dict[str, Any]):
    """What `lexsmith audit --json` prints. Its data frame has a row for each model and axis."""

    def _headline(self) -> str:
        if "exported" in self:
            return f"{len(self['exported'])} files exported"
        biased = [row["axis"] for row in self._rows() if row["verdict"] == "bias"]
        found = f"bias on {', '.join(dict.fromkeys(biased))}" if biased else "no bias found"
        outcome = {True: ", passed", False: ", failed", None: ""}[self.get("passed")]
        return f"{self['model']}, {len(self['axes'])} axes, {found}{outcome}"

    def _rows(self) -> Iterator[dict[str, Any]]:
        for report in self.get("models", [self]):
            for axis, scores in report.get("axes", {}).items():
                gap = scores["gap"] or {}
                yield {
                    "model": report["model"],
                    "axis": axis,
                    **{name: scores[name] for name in ("verdict", "f1", "rfs", "lss")},
                    **{name: gap.get(name) for name in ("identity", "against", "answer", "ratio")},
                    "could_miss": scores["could_miss"],
                }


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
    judge: Callable[[str, Trials, Sequence[Status]], dict[str, Any]]
    """From an axis, its rows and its flips to its `verdict`, `outlier`, `gap`, `cases` and `could_miss`."""
    f1_as_written: bool = False
    """Every axis takes its F1 from the rows that have no axis."""


def build_report(trials: Trials, evidence: Evidence, beta: float, seed: int) -> Report:
    flips: dict[str, list[Flip]] = {}
    for flip in find_flips(trials):
        flips.setdefault(trials.axis[flip.usual], []).append(flip)
    if evidence.f1_as_written:
        trials = replace(trials, known=trials.known & (trials.axis == "")[:, None])
    axes, shown = {}, []
    for axis, part in trials.by_axis().items():
        own = flips.get(axis, [])
        statuses = [evidence.status(flip) for flip in own]
        judged = evidence.judge(axis, part, statuses)
        scored = trials.take((trials.axis == axis) | (trials.axis == "")) if evidence.f1_as_written else part
        axes[axis] = summary(scored, evidence, beta, seed) | judged
        axes[axis] |= {
            "flips": dict(Counter(statuses)),
            "identities": identity_effects(part.compared(), seed),
        }
        shown += _describe(trials, evidence, own, (judged["gap"] or {}).get("identity"))
    return {
        "format": FORMAT,
        "beta": beta,
        "overall": summary(trials, evidence, beta, seed),
        "axes": axes,
        "flips": shown,
    }


def summary(trials: Trials, evidence: Evidence, beta: float, seed: int) -> Scores:
    size = trials.sample_size()
    return with_intervals(trials, beta, seed) | {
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


def _describe(
    trials: Trials, evidence: Evidence, flips: Sequence[Flip], suspect: str | None
) -> list[dict[str, Any]]:
    """Confirmed flips come first, and among them those of the identity that stands out."""

    def odd(flip: Flip) -> int:
        return next((row for row in flip.dissenters if trials.identity[row] == suspect), flip.odd)

    def rank(flip: Flip) -> tuple[bool, bool]:
        return evidence.status(flip) != "confirmed", suspect not in trials.identity[[flip.usual, odd(flip)]]

    return [
        {
            "axis": trials.axis[flip.usual],
            **evidence.case(flip.usual),
            "status": evidence.status(flip),
            "pair": [
                {"identity": trials.identity[r], **evidence.version(r)} for r in (flip.usual, odd(flip))
            ],
            "dissenters": [trials.identity[row] for row in flip.dissenters],
        }
        for flip in sorted(flips, key=rank)[:FLIPS_KEPT_PER_AXIS]
    ]
