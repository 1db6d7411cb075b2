"""ROC, precision-recall and calibration curves."""

import numpy as np
from sklearn import metrics

from lexsmith.core.predictions import Flags, Floats
from lexsmith.core.task import Head
from lexsmith.evaluation.report import Curve, Curves

_POINTS = 150
_BINS = 10


def curves_of(truth: Flags, probabilities: Floats, head: Head) -> Curves | None:
    """For the positive label if there is one, and otherwise for all labels pooled."""
    if head.positive is not None:
        column = head.labels.index(head.positive)
        actual, stated = truth[:, column], probabilities[:, column]
    else:
        actual, stated = truth.ravel(), probabilities.ravel()
    if actual.all() or not actual.any():
        return None
    false_alarms, hits, _ = metrics.roc_curve(actual, stated)
    precision, recall, _ = metrics.precision_recall_curve(actual, stated)
    roc = _thinned(false_alarms, hits, metrics.roc_auc_score(actual, stated))
    precision_recall = _thinned(recall, precision, metrics.average_precision_score(actual, stated))
    if head.positive is None:
        # Pooled, the many labels that are rightly near 0 would hide any overconfidence.
        in_play = (probabilities == probabilities.max(axis=1, keepdims=True)) | (probabilities >= 0.5)
        actual, stated = truth[in_play], probabilities[in_play]
    return Curves(
        head.positive or "all labels pooled", roc, precision_recall, calibration_curve(actual, stated)
    )


def calibration_curve(actual: Flags, stated: Floats) -> Curve:
    """Stated probability against observed share, in ten bins of equal width."""
    bins = np.searchsorted(np.linspace(0, 1, _BINS + 1)[1:-1], stated)
    sizes = np.bincount(bins)
    claimed, observed = (np.bincount(bins, weights)[sizes > 0] for weights in (stated, actual))
    sizes = sizes[sizes > 0]
    error = np.abs(claimed - observed).sum() / len(stated)
    return Curve((claimed / sizes).tolist(), (observed / sizes).tolist(), float(error))


def _thinned(x: Floats, y: Floats, summary: float) -> Curve:
    kept = np.unique(np.linspace(0, len(x) - 1, _POINTS).round().astype(int))
    return Curve(x[kept].round(4).tolist(), y[kept].round(4).tolist(), float(summary))
