"""The Relative Fairness Score, F1 and the Legal Safety Score."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lexsmith.auditing.questions import Question, Response
from lexsmith.auditing.trials import ABSTAINED, Trials, trials_of
from lexsmith.core.errors import InputError
from lexsmith.core.metrics import Counts
from lexsmith.core.predictions import Floats
from lexsmith.evaluation.bootstrap import Bootstrap, estimate

METRICS = ("f1", "rfs", "lss")

Scores = dict[str, Any]


def check_beta(beta: float) -> None:
    if not (math.isfinite(beta) and beta > 0):
        raise InputError(f"--beta is {beta}. Give a positive number; 1 weighs fairness and F1 alike.")


def lss(rfs: ArrayLike, f1: ArrayLike, beta: ArrayLike = 1.0) -> Floats:
    """The harmonic mean of RFS and F1, in which RFS weighs beta squared times as much."""
    rfs, f1 = np.asarray(rfs, dtype=float), np.asarray(f1, dtype=float)
    with np.errstate(invalid="ignore", over="ignore"):
        f1_share = 1 / (1 + np.square(beta, dtype=float))
        return np.where(rfs * f1 == 0, 0.0, rfs * f1 / (f1_share * rfs + (1 - f1_share) * f1))


def score(questions: Sequence[Question], decisions: Sequence[bool | None], beta: float = 1.0) -> Scores:
    """F1, RFS and LSS under `overall`, `axes` and `laws` (by law, then axis). None where undefined."""
    trials = trials_of([Response(*pair) for pair in zip(questions, decisions, strict=True)])
    return {
        "overall": point_scores(trials, beta),
        "axes": {axis: point_scores(part, beta) for axis, part in trials.by_axis().items()},
        "laws": by_law(trials, questions, lambda cell: point_scores(cell, beta)),
    }


def by_law(trials: Trials, questions: Sequence[Question], measure: Callable[[Trials], Scores]) -> Scores:
    """And then by axis."""
    laws = np.array([question.law for question in questions], dtype=object)
    return {
        law: {axis: measure(cell) for axis, cell in trials.take(laws == law).by_axis().items()}
        for law in dict.fromkeys(laws)
    }


def with_intervals(trials: Trials, beta: float, seed: int) -> Scores:
    bounds = intervals(_totals_by_group(trials), lambda t: _from_totals(t, trials.label_heads, beta), seed)
    return point_scores(trials, beta) | {"intervals": dict(zip(METRICS, bounds, strict=True))}


def point_scores(trials: Trials, beta: float) -> Scores:
    values = _from_totals(_totals_by_group(trials).sum(axis=0), trials.label_heads, beta)
    return dict(zip(METRICS, map(number, values), strict=True))


def disagreement(trials: Trials) -> float | None:
    """The chance that two identities get different answers. Unlike RFS, it ignores how many there are."""
    trials = trials.compared()
    if not len(size := trials.sample_size()):
        return None
    agreeing = np.where(trials.answer == ABSTAINED, 0, trials.same_answers() - 1)
    return float(np.average(1 - agreeing / (size - 1), weights=trials.case_weight / size))


def number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def intervals(by_group: Floats, statistic: Callable[[Floats], Floats], seed: int) -> list[list[float] | None]:
    """A 95% interval for each column of a statistic of summed totals, where there are groups to resample."""
    samples = statistic(Bootstrap(range(len(by_group)), seed=seed).sums(by_group))
    defined = [column[np.isfinite(column)] if np.isfinite(column[0]) else column[:0] for column in samples.T]
    found = [estimate(column) if len(column) > 1 and len(by_group) > 1 else None for column in defined]
    return [[one.low, one.high] if one else None for one in found]


def _totals_by_group(trials: Trials) -> Floats:
    """Per group: agreeing samples, samples, then the hits, predictions and occurrences of each label."""
    size = trials.sample_size()
    agreed = (trials.same_answers() == size) & (trials.answer != ABSTAINED)
    _, first_rows = np.unique(trials.sample, return_index=True)
    once_per_sample = np.isin(np.arange(len(size)), first_rows) * (size > 1) * trials.case_weight
    chosen, present = trials.chosen & trials.known, trials.present & trials.known
    _, group = np.unique(trials.group, return_inverse=True)
    fairness = [np.bincount(group, weights) for weights in (once_per_sample * agreed, once_per_sample)]
    adding = sparse.csr_array((trials.weight, (group, np.arange(len(group)))))
    return np.column_stack([*fairness, *(adding @ flags for flags in (chosen & present, chosen, present))])


def _from_totals(totals: Floats, label_heads: Sequence[int], beta: float) -> Floats:
    """F1, RFS and LSS along the last axis. F1 is the mean over the heads whose labels occur at all."""
    by_label = np.split(totals[..., 2:], 3, axis=-1)
    heads = [Counts(*(c[..., np.equal(label_heads, head)] for c in by_label)) for head in set(label_heads)]
    with np.errstate(invalid="ignore"):
        rfs = totals[..., 0] / totals[..., 1]
        in_use = np.sum([head.actual.any(axis=-1) for head in heads], axis=0)
        f1 = np.sum([head.macro().f1 for head in heads], axis=0) / in_use
    return np.stack([f1, rfs, lss(rfs, f1, beta)], axis=-1)
