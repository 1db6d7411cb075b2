"""Measure predictions against labels."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from sklearn import metrics

from lexsmith.core.metrics import Scores, ratio
from lexsmith.core.predictions import Classifier, Flags, Floats, HeadPredictions, Predictions
from lexsmith.core.task import Example, Head, Task
from lexsmith.evaluation.bootstrap import Bootstrap, estimate
from lexsmith.evaluation.report import (
    AtPrecision,
    Comparison,
    Curve,
    Curves,
    HeadReport,
    Measures,
    Mistake,
    ModelReport,
    Report,
)
from lexsmith.runtime.decisions import Rule, are_right
from lexsmith.runtime.tokenising import well_formed
from lexsmith.tables.examples import Truth, truth_of
from lexsmith.tables.splits import units

_MISTAKES = 15
_QUOTED_CHARACTERS = 600
_FEW_GROUPS = 30
_POINTS = 150
_BINS = 10
_PRECISIONS_SHOWN = (0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class Entrant:
    name: str
    predictions: Predictions
    is_baseline: bool = False
    size_bytes: int | None = None
    texts_per_second: float | None = None
    rules: Mapping[str, Rule] = field(default_factory=dict)


def timed(model: Classifier, texts: Sequence[str]) -> tuple[Predictions, float]:
    """Predictions, and texts per second."""
    started = time.perf_counter()
    predictions = model.predict(texts)
    return predictions, len(texts) / (time.perf_counter() - started)


def majority_entrant(task: Task, label_counts: Mapping[str, Mapping[str, int]], rows: int) -> Entrant:
    """Always answers with each head's commonest label."""
    predictions = {}
    for head in task.heads:
        counts = [label_counts[head.name].get(label, 0) for label in head.labels]
        chosen = np.tile(np.arange(len(counts)) == np.argmax(counts), (rows, 1))
        predictions[head.name] = HeadPredictions(head, chosen, chosen.astype(float), np.zeros(rows, bool))
    return Entrant("majority class", predictions, is_baseline=True)


def measure(
    entrants: Sequence[Entrant],
    examples: Sequence[Example],
    measured_on: str,
    notes: Sequence[str],
    quote: bool,
) -> Report:
    """The first entrant is compared with each other one. `quote` puts mistaken texts in the report."""
    models = [ModelReport(e.name, e.is_baseline, e.size_bytes, e.texts_per_second, {}) for e in entrants]
    comparisons = []
    for name in entrants[0].predictions:
        if not any(name in example.labels for example in examples):
            continue
        macro_f1s = []
        for entrant, model in zip(entrants, models, strict=True):
            model.heads[name], samples = _head_report(entrant, name, examples, quote)
            macro_f1s.append(samples)
        for other, samples in zip(entrants[1:], macro_f1s[1:], strict=True):
            comparisons.append(_compare(name, entrants[0].name, other.name, macro_f1s[0] - samples))
    groups = len(set(units(examples)))
    cautions = []
    for model in models:
        if unanswered := max(head.unanswered for head in model.heads.values()):
            cautions.append(f"{model.name} gave no answer for {unanswered:,} row(s), which count as wrong.")
    unfamiliar = next(iter(entrants[0].predictions.values())).unfamiliar
    if unfamiliar is not None and unfamiliar.any():
        cautions.append(
            f"{unfamiliar.sum():,} row(s) are like nothing that {entrants[0].name} was trained on."
        )
    if groups < _FEW_GROUPS:
        cautions.append(f"With only {groups} independent rows or groups, even the intervals are rough.")
    elif any(head.accuracy.value == 1 for head in models[0].heads.values()):
        cautions.append(
            f"No mistake in {groups} rows or groups still allows an error rate of {3 / groups:.1%}."
        )
    return Report(measured_on, len(examples), groups, [*notes, *cautions], models, comparisons)


def _head_report(
    entrant: Entrant, name: str, examples: Sequence[Example], quote: bool
) -> tuple[HeadReport, Floats]:
    answers = entrant.predictions[name]
    head = answers.head
    labelled = truth_of(examples, head)
    examples, truth = list(compress(examples, labelled.known)), labelled.present[labelled.known]
    chosen, probabilities = (
        answers.chosen[labelled.known],
        np.nan_to_num(answers.probabilities[labelled.known]),
    )
    bootstrap = Bootstrap(units(examples))
    counts = bootstrap.counts(truth, chosen)
    right = (truth == chosen).all(axis=1) & ~answers.abstained[labelled.known]
    accuracy = ratio(*bootstrap.sums(np.stack([right, np.ones_like(right)], axis=1)).T)
    per_label, support = counts.per_label(), truth.sum(axis=0)
    # How sure the model was of what it got wrong.
    wrongness = np.where(chosen, probabilities, 1 - probabilities) * (truth != chosen)
    wrongness = (wrongness if head.multi_label else wrongness * chosen).max(axis=1)
    worst = np.lexsort((-wrongness, right))[: 0 if entrant.is_baseline else min(_MISTAKES, (~right).sum())]
    report = HeadReport(
        rows=len(examples),
        unanswered=int(answers.abstained[labelled.known].sum()),
        multi_label=head.multi_label,
        positive=head.positive,
        accuracy=estimate(accuracy),
        micro=_measures(counts.micro(), support.sum()),
        macro=_measures(counts.macro(), support.sum()),
        labels={
            label: _measures(
                Scores(per_label.precision[:, i], per_label.recall[:, i], per_label.f1[:, i]), support[i]
            )
            for i, label in enumerate(head.labels)
        },
        confusion=_confusion(truth, chosen, head.multi_label),
        curves=None if np.isin(probabilities, (0, 1)).all() else curves_of(truth, probabilities, head),
        mistakes=[
            Mistake(
                examples[i].row,
                _shortened(examples[i].text) if quote else None,
                list(compress(head.labels, truth[i])),
                list(compress(head.labels, chosen[i])),
                float(wrongness[i]),
            )
            for i in worst
        ],
        at_precision=_at_precisions(answers, entrant.rules.get(name), labelled),
    )
    return report, counts.macro().f1


def _at_precisions(answers: HeadPredictions, rule: Rule | None, truth: Truth) -> list[AtPrecision]:
    found, right = [], are_right(answers.chosen, truth.present)
    for asked in _PRECISIONS_SHOWN if rule and rule.bars else ():
        kept = truth.known & ~rule.held_back(answers, asked).abstained  # type: ignore[union-attr]
        share = float(right[kept].mean()) if kept.any() else None
        found.append(AtPrecision(asked, float(kept[truth.known].mean()), share))
    return found


def _measures(scores: Scores, support: int) -> Measures:
    return Measures(estimate(scores.precision), estimate(scores.recall), estimate(scores.f1), int(support))


def _confusion(truth: Flags, chosen: Flags, multi_label: bool) -> list[list[int]]:
    if multi_label:
        outcomes = (truth & chosen, ~truth & chosen, truth & ~chosen, ~truth & ~chosen)
        return np.stack([outcome.sum(axis=0) for outcome in outcomes], axis=1).tolist()
    return (truth.T.astype(float) @ chosen).astype(int).tolist()


def _compare(head: str, model: str, other: str, lead: Floats) -> Comparison:
    difference, resamples = estimate(lead), lead[1:]
    against = min((resamples <= 0).sum(), (resamples >= 0).sum())
    p_value = min(1.0, 2 * (int(against) + 1) / (len(resamples) + 1))
    verdict = "better" if difference.low > 0 else "worse" if difference.high < 0 else "no clear difference"
    return Comparison(head, model, other, difference, p_value, verdict)


def _shortened(text: str) -> str:
    text = well_formed(text)
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"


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
