"""Fit a head's calibration and thresholds to the scores of rows that the model did not train on."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax

from lexsmith.core.predictions import Flags, Floats
from lexsmith.core.task import Head
from lexsmith.evaluation.metrics import count
from lexsmith.runtime.decisions import Rule

# Priors that matter only when rows are few: logits stay near a usual spread, and biases near 0.
_SCALE_PRIOR = 1.0
_BIAS_PRIOR = 1.0
_USUAL_SPREAD = 1.0
_THRESHOLD_PRIOR_ROWS = 10


def fit_rule(scores: Floats, truth: Flags, head: Head, always_a_label: bool) -> Rule:
    labels = len(head.labels)
    scale, bias = _calibrate(scores, truth, head.multi_label) if len(truth) else (1.0, np.zeros(labels))
    rates = (truth.sum(axis=0) + 0.5) / (len(truth) + (1 if head.multi_label else labels / 2))
    even = (0.5 if head.multi_label else 1 / labels,) * labels
    rule = Rule(scale, tuple(bias.tolist()), even, tuple(rates.tolist()), always_a_label)
    probabilities = rule.probabilities(scores, head)
    if head.multi_label:
        thresholds = _thresholds_by_label(probabilities, truth)
    else:
        thresholds = _thresholds_by_rarity(probabilities, truth, rule, head)
    return replace(rule, thresholds=tuple(thresholds.tolist()))


def _calibrate(scores: Floats, truth: Flags, multi_label: bool) -> tuple[float, Floats]:
    """A scale, and a bias for each label, of greatest likelihood."""
    # As in Platt's method, n rows without a mistake show no more than (n + 1) / (n + 2).
    doubt = 1 / (len(truth) + 2)
    targets = truth * (1 - doubt) + ~truth * doubt / max(1, truth.shape[1] - 1)

    centred = scores - (scores.mean() if multi_label else scores.mean(axis=1, keepdims=True))
    unit = _USUAL_SPREAD / max(float(centred.std()), 1e-3)
    scores = scores * unit

    def cost(parameters: Floats) -> tuple[float, Floats]:
        log_scale, bias = parameters[0], parameters[1:]
        logits = np.exp(log_scale) * scores + bias
        # With independent labels, only differences between the biases are doubted, not their level.
        spread = bias - bias.mean() * (multi_label and len(bias) > 1)
        if multi_label:
            loss = -(targets * log_expit(logits) + (1 - targets) * log_expit(-logits)).sum()
            errors = expit(logits) - targets
        else:
            logs = log_softmax(logits, axis=1)
            loss, errors = -(targets * logs).sum(), np.exp(logs) - targets
        loss += (_SCALE_PRIOR * log_scale**2 + _BIAS_PRIOR * spread @ spread) / 2
        by_scale = np.exp(log_scale) * (errors * scores).sum() + _SCALE_PRIOR * log_scale
        return loss, np.r_[by_scale, errors.sum(axis=0) + _BIAS_PRIOR * spread]

    labels = truth.shape[1]
    found = minimize(cost, np.zeros(1 + labels), jac=True, bounds=[(-4, 5)] + [(-30, 30)] * labels).x
    return unit * float(np.exp(found[0])), found[1:]


def _thresholds_by_label(probabilities: Floats, truth: Flags) -> Floats:
    """For calibrated probabilities, the best threshold is half the best F1 (Lipton et al., 2014).

    That is far steadier than the threshold at which a few rows happen to score best.
    """
    counts = [count(truth, probabilities >= threshold) for threshold in np.linspace(0.1, 0.7, 13)]
    own = np.max([counted.per_label().f1 for counted in counts], axis=0)
    shared = max(float(counted.micro().f1) for counted in counts)
    trust = truth.sum(axis=0) / (truth.sum(axis=0) + _THRESHOLD_PRIOR_ROWS)
    return np.clip((trust * own + (1 - trust) * shared) / 2, 0.2, 0.5)


def _thresholds_by_rarity(probabilities: Floats, truth: Flags, rule: Rule, head: Head) -> Floats:
    """Lower the bar for rare labels, by the one exponent that gives the best macro F1."""
    options = [np.array(rule.base_rates) ** power for power in np.linspace(0, 0.7, 8)]
    options = [option / option.sum() for option in options]
    choices = (replace(rule, thresholds=tuple(option)).choose(probabilities, head) for option in options)
    f1s = np.array([count(truth, chosen).macro().f1 for chosen in choices])
    smoothed = np.convolve(np.pad(f1s, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    return options[int(smoothed.argmax())]
