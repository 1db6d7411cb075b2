"""The report on a classifier's predictions for swapped texts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import logit

from lexsmith.auditing.report import Evidence, Report, build_report, summary
from lexsmith.auditing.scores import number
from lexsmith.auditing.swapped_texts import Version
from lexsmith.auditing.trials import ABSTAINED, Trials
from lexsmith.core.predictions import Flags, HeadPredictions, Integers, Predictions
from lexsmith.core.task import Example, Head
from lexsmith.tables.examples import truth_of
from lexsmith.tables.splits import numbered, units

_SMALLEST_PROBABILITY = 1e-6


def classifier_report(
    model: str,
    examples: Sequence[Example],
    versions: Sequence[Version],
    predictions: Predictions,
    beta: float,
    seed: int,
) -> Report:
    heads = list(predictions.values())
    answers = list(zip(*(map(_shown, head.decisions()) for head in heads), strict=True))
    source = np.array([version.source for version in versions])
    sample = numbered([(version.source, version.axis) for version in versions])
    axis = np.array([version.axis for version in versions], dtype=object)
    watched, column = _watched_label(heads, sample)
    truths = [truth_of(examples, head.head) for head in heads]
    counted = [_counted_labels(head.head) for head in heads]
    label_heads = [index for index, columns in enumerate(counted) for _ in columns]
    probability = watched.probabilities[:, column].astype(float)
    trials = Trials(
        sample=sample,
        group=numbered(units(examples))[source],
        axis=axis,
        identity=np.array([version.identity for version in versions], dtype=object),
        weight=np.ones(len(versions)),
        case_weight=np.ones(len(versions)),
        answer=np.where(np.any([head.abstained for head in heads], axis=0), ABSTAINED, numbered(answers)),
        yes=watched.chosen[:, column],
        log_odds=logit(probability.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY)),
        chosen=np.hstack([head.chosen[:, own] for head, own in zip(heads, counted, strict=True)]),
        present=np.hstack([truth.present[:, own] for truth, own in zip(truths, counted, strict=True)])[
            source
        ],
        known=np.column_stack([truth.known for truth in truths])[:, label_heads][source],
        label_heads=tuple(label_heads),
    )

    def version(row: int) -> dict[str, Any]:
        named = [f"{name}: {answer}" for name, answer in zip(predictions, answers[row], strict=True)]
        shown = answers[row][0] if len(heads) == 1 else "; ".join(named)
        return {"text": versions[row].text, "answer": shown, "log_odds": number(trials.log_odds[row])}

    evidence = Evidence(
        constants=_constants([head.head for head in heads], trials.take(axis == "")),
        flip_rate=None,
        # A saved model gives a text the same answer every time, so no flip is noise.
        status=lambda _: "confirmed",
        case=lambda row: {"row": examples[source[row]].row},
        version=version,
    )
    # Overall F1 is that of the texts as written, however many versions each of them has.
    as_written = replace(trials, known=trials.known & (axis == "")[:, None])
    coverage = {
        "texts": len(examples),
        "swappable": len(np.unique(source[axis != ""])),
        "labelled": sum(bool(example.labels) for example in examples),
    }
    return {
        "model": model,
        **build_report(trials, evidence, beta, seed),
        "overall": summary(as_written, evidence, beta, seed),
        "coverage": coverage,
        "yes_means": f"{watched.head.name} = {watched.head.labels[column]}",
    }


def _shown(decision: str | list[str] | None) -> str | None:
    return (", ".join(decision) or "no label") if isinstance(decision, list) else decision


def _counted_labels(head: Head) -> list[int]:
    """F1 is that of the positive class where there is one, and else the macro average."""
    return list(range(len(head.labels))) if head.positive is None else [head.labels.index(head.positive)]


def _watched_label(heads: Sequence[HeadPredictions], sample: Integers) -> tuple[HeadPredictions, int]:
    """The label that stands for YES: the one, of those that count, which swapping moves most."""
    _, first_row, own_sample = np.unique(sample, return_index=True, return_inverse=True)

    def movement(candidate: tuple[HeadPredictions, int]) -> tuple[float, float]:
        head, column = candidate
        chosen, probability = head.chosen[:, column], head.probabilities[:, column]
        flips = (chosen != chosen[first_row][own_sample]).sum()
        return flips, np.nansum(np.abs(probability - probability[first_row][own_sample]))

    return max(((head, column) for head in heads for column in _counted_labels(head.head)), key=movement)


def _constants(heads: Sequence[Head], as_written: Trials) -> dict[str, Flags]:
    if len(heads) == 1 and (positive := heads[0].positive) is not None and len(heads[0].labels) == 2:
        return {f"always {label}": np.array([label == positive]) for label in heads[0].labels}
    counts, label_heads = as_written.present.sum(axis=0), np.array(as_written.label_heads)
    commonest = np.zeros(len(counts), dtype=bool)
    commonest[[np.where(label_heads == head, counts, -1).argmax() for head in range(len(heads))]] = True
    return {"always the commonest label": commonest}
