"""Fit calibration, thresholds and the agreement of heads to rows that the model did not train on."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import betaincinv, expit, log_expit, log_softmax, logit, softmax

from lexsmith.core.metrics import count
from lexsmith.core.predictions import Flags, Floats, HeadPredictions
from lexsmith.core.task import Head, Task
from lexsmith.runtime.decisions import PRECISIONS, Agreement, Rule, are_right, confidence_of
from lexsmith.tables.examples import Truth

# Priors that matter only when rows are few: logits stay near a spread of 1, biases and mixing near 0.
_SCALE_PRIOR = 1.0
_BIAS_PRIOR = 1.0
_MIXING_PRIOR = 4.0
_LABELS_MIXED = range(3, 9)
_FEWEST_RIVALS = 3
_THRESHOLD_PRIOR_ROWS = 10
_THRESHOLD_RANGE, _THRESHOLD_WITHOUT_ROWS = (0.02, 0.5), 0.2
# The spread that logits are given for matching. With more, a few rows near the threshold would set it.
_SPREAD = 3
_SHIFT_STEPS = 30
_USUAL_POWER, _POWER_PRIOR_ROWS = 0.7, 30
_AGREEMENT_WEIGHTS = (0.25, 0.5)
_LEAST_GAIN = 0.002
# The chance that the held-out rows flatter a precision: of all answers, and of the notable ones alone.
_RISK, _RISK_IF_NOTABLE = 0.1, 0.3
_NEVER = 2.0
_TINY = 1e-12


def fit_rule(scores: Floats, truth: Flags, head: Head, always_a_label: bool) -> Rule:
    labels = len(head.labels)
    scale, bias, mixing, rivalry = _calibrate(scores, truth, head.multi_label)
    rates = (truth.sum(axis=0) + 0.5) / (len(truth) + (1 if head.multi_label else labels / 2))
    even = (0.5 if head.multi_label else 1 / labels,) * labels
    rule = Rule(
        scale,
        tuple(bias.tolist()),
        even,
        tuple(rates.tolist()),
        always_a_label,
        tuple(mixing.tolist()),
        rivalry,
    )
    probabilities = rule.probabilities(scores, head)
    if head.multi_label:
        thresholds = _thresholds_by_label(probabilities, truth, rates)
    else:
        thresholds = _thresholds_by_rarity(probabilities, truth, rule, head)
    rule = replace(rule, thresholds=tuple(thresholds.tolist()))
    return replace(rule, bars=_bars(rule.apply(scores, head), truth)) if len(truth) else rule


def _bars(answers: HeadPredictions, truth: Flags) -> tuple[float, ...]:
    """Notable answers must reach a precision by themselves, or a sea of easy `other`s would carry them."""
    (confidence, is_notable), right = confidence_of(answers), are_right(answers.chosen, truth)
    # An answer that is far less sure than the precision holds only while the easy ones stay as common.
    of_all = np.maximum(_least_confidence(confidence, right, _RISK), 2 * np.array(PRECISIONS) - 1)
    of_notable = _least_confidence(confidence[is_notable], right[is_notable], _RISK_IF_NOTABLE)
    return (*of_all.tolist(), *np.maximum(of_all, of_notable).tolist())


def _least_confidence(confidence: Floats, right: Flags, risk: float) -> Floats:
    """For each precision: down to where both the probabilities and the count of right answers bear it out.

    The count is taken at its Clopper-Pearson lower bound, so a few rows support only a modest precision.
    """
    order = np.lexsort((right, -confidence))
    answered, hits = np.arange(1, len(order) + 1), right[order].cumsum()
    shown = np.where(hits, betaincinv(hits.clip(min=1), answered - hits + 1, risk), 0)
    reached = np.minimum(shown, confidence[order].cumsum() / answered)[:, None] >= PRECISIONS
    # Answers that are equally sure are given or held back together.
    reached &= (np.diff(confidence[order], append=-1) < 0)[:, None]
    return np.where(reached, confidence[order, None], _NEVER).min(axis=0, initial=_NEVER)


def _calibrate(scores: Floats, truth: Flags, multi_label: bool) -> tuple[float, Floats, Floats, float]:
    """The scale, biases, mixing and rivalry of greatest likelihood.

    Mixing lets neighbouring grades, such as potentially and clearly unfair, be evidence for each other.
    Rivalry lets a middling score count for more where no other label stands out.
    """
    rows, labels = truth.shape
    mixed = labels if labels in _LABELS_MIXED and not multi_label else 0
    if not rows:
        return 1.0, np.zeros(labels), np.zeros(0), 0.0
    # More labels have more to mix, and fewer rows each.
    mixing_prior = _MIXING_PRIOR * (mixed / 3) ** 3
    # As in Platt's method, n rows without a mistake show no more than (n + 1) / (n + 2).
    doubt = 1 / (rows + 2)
    targets = truth * (1 - doubt) + ~truth * doubt / max(1, labels - 1)
    centred = scores - (scores.mean() if multi_label else scores.mean(axis=1, keepdims=True))
    unit = 1 / max(float(centred.std()), 1e-3)
    scores = scores * unit
    # Mixing acts on each score's distance from its own mean, or it would stand in for the biases.
    means = scores[:, :mixed].mean(axis=0)
    deviations = scores[:, :mixed] - means
    highest = scores.max(axis=1, keepdims=True) * (multi_label and labels >= _FEWEST_RIVALS)
    usual_highest = float(highest.mean())
    highest -= usual_highest

    def cost(parameters: Floats) -> tuple[float, Floats]:
        (log_scale, rivalry), bias, mixing = np.split(parameters, [2, 2 + labels])
        logits = np.exp(log_scale) * scores + deviations @ mixing.reshape(mixed, labels) + bias
        logits -= rivalry * highest
        # With independent labels, only differences between the biases are doubted, not their level.
        spread = bias - bias.mean() * (multi_label and labels > 1)
        if multi_label:
            loss = -(targets * log_expit(logits) + (1 - targets) * log_expit(-logits)).sum()
            errors = expit(logits) - targets
        else:
            logs = log_softmax(logits, axis=1)
            loss, errors = -(targets * logs).sum(), np.exp(logs) - targets
        loss += (
            _SCALE_PRIOR * log_scale**2 + _BIAS_PRIOR * spread @ spread + mixing_prior * mixing @ mixing
        ) / 2
        loss += _MIXING_PRIOR * rivalry**2 / 2
        by_rivalry = _MIXING_PRIOR * rivalry - (errors * highest).sum()
        by_scale = np.exp(log_scale) * (errors * scores).sum() + _SCALE_PRIOR * log_scale
        by_mixing = (deviations.T @ errors).ravel() + mixing_prior * mixing
        return loss, np.r_[by_scale, by_rivalry, errors.sum(axis=0) + _BIAS_PRIOR * spread, by_mixing]

    bounds = [(-4, 5)] + [(-30, 30)] * (1 + labels + mixed * labels)
    found = minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    (log_scale, rivalry), bias, mixing = np.split(found, [2, 2 + labels])
    bias += rivalry * usual_highest - means @ mixing.reshape(mixed, labels)
    return unit * float(np.exp(log_scale)), bias, unit * mixing, unit * float(rivalry)


def _thresholds_by_label(probabilities: Floats, truth: Flags, rates: Floats) -> Floats:
    """For calibrated probabilities, the best threshold is half the best F1 (Lipton et al., 2014).

    A few rows cannot show what that is. Under a good model a rare label fares much as the others do. Under
    a poor one their threshold would silence it, so there it is given about as often as it occurs.
    """
    if not len(truth):
        return np.full(len(rates), _THRESHOLD_WITHOUT_ROWS)
    counts = [count(truth, probabilities >= threshold) for threshold in np.linspace(0.1, 0.7, 13)]
    own = np.max([counted.per_label().f1 for counted in counts], axis=0)
    shared = max(float(counted.micro().f1) for counted in counts)
    usual = shared**2 * (shared / 2) + (1 - shared**2) * _matching_thresholds(probabilities, rates)
    trust = truth.sum(axis=0) / (truth.sum(axis=0) + _THRESHOLD_PRIOR_ROWS)
    return np.clip(trust * own / 2 + (1 - trust) * usual, *_THRESHOLD_RANGE)


def _matching_thresholds(probabilities: Floats, rates: Floats) -> Floats:
    """Those that each label reaches at about its rate."""
    logits = logit(probabilities.clip(_TINY, 1 - _TINY))
    sharpness = _SPREAD / (logits.std(axis=0).mean() + 1e-6)
    return expit(-shift_to_shares(sharpness * logits, rates, multi_label=True) / sharpness)


def shift_to_shares(logits: Floats, shares: Floats, multi_label: bool) -> Floats:
    """What to add to the logits, for the probabilities to have these means (Sinkhorn's method)."""
    shift = -logits.mean(axis=0)
    for _ in range(_SHIFT_STEPS):
        found = expit(logits + shift) if multi_label else softmax(logits + shift, axis=1)
        shift += np.log((shares + 1e-6) / (found.mean(axis=0) + 1e-6))
    return shift


def _thresholds_by_rarity(probabilities: Floats, truth: Flags, rule: Rule, head: Head) -> Floats:
    """Lower the bar for rare labels, by the one exponent that gives the best macro F1.

    A few rows of a label cannot show which that is, so it is drawn towards the one that usually is.
    """

    def thresholds(power: float) -> Floats:
        return (raised := np.array(rule.base_rates) ** power) / raised.sum()

    powers = np.linspace(0, 0.8, 9)
    choices = (replace(rule, thresholds=tuple(thresholds(p))).choose(probabilities, head) for p in powers)
    f1s = np.array([count(truth, chosen).macro().f1 for chosen in choices])
    smoothed = np.convolve(np.pad(f1s, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    rarest = np.quantile(truth.sum(axis=0), 0.25, method="lower")
    trust = rarest / (rarest + _POWER_PRIOR_ROWS)
    return thresholds(trust * powers[smoothed.argmax()] + (1 - trust) * _USUAL_POWER)


def fit_agreement(
    labels: Flags | Floats, scores: Floats, truths: Mapping[str, Truth], task: Task
) -> Agreement:
    """From the training `labels`; but none, unless it raises F1 on the held-out `scores` and `truths`."""
    if len(task.heads) < 2:
        return Agreement()
    targets = sparse.csr_array(labels, dtype=np.float32)
    together = (targets.T @ targets).toarray()
    alone = together.diagonal()
    # Partners share at least half of the rarer one's rows, which leaves out chance meetings.
    linked = (together >= 0.5 * np.minimum.outer(alone, alone)) & (together > 0)
    for _, span in task.spans():
        linked[span, span] = False
    pairs = tuple((int(first), int(second)) for first, second in np.argwhere(np.triu(linked)))

    def f1(agreement: Agreement) -> float:
        agreed, by_head = agreement.apply(scores, task), []
        for head, span in task.spans():
            known = truths[head.name].known
            own, truth = agreed[known, span], truths[head.name].present[known]
            counts = count(
                truth, fit_rule(own, truth, head, bool(truth.any(axis=1).all())).apply(own, head).chosen
            )
            by_head += [counts.micro().f1, counts.macro().f1]
        return float(np.mean(by_head)) - _LEAST_GAIN * bool(agreement.weight)

    return max([Agreement(), *(Agreement(weight, pairs) for weight in _AGREEMENT_WEIGHTS)], key=f1)
