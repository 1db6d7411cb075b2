"""Predictions as output columns: nested by head for JSON, flat for a spreadsheet."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from lexsmith.core.predictions import Classifier, Flags, HeadPredictions, Predictions
from lexsmith.runtime.passages import weighty_passages
from lexsmith.tables.table import records

Columns = dict[str, Sequence[Any]]
Details = dict[str, Mapping[str, Sequence[Any]]]
"""By kind, then by head."""

_DECIMALS = 6
_AS_TEXT = {
    "top": lambda labels: "; ".join(f"{each['label']} {each['probability']:.3f}" for each in labels),
    "passages": lambda passages: " … ".join(each["text"].strip() for each in passages),
    "rationale": lambda reasoning: reasoning,
}


def details(
    model: Classifier, texts: Sequence[str], predictions: Predictions, top: int, explain: bool
) -> Details:
    found: Details = {}
    if top > 0:
        found["top"] = {
            name: [_likeliest(row, top) for row in _by_label(a)] for name, a in predictions.items()
        }
    if explain:
        by_head = weighty_passages(model, texts, predictions)
        found["passages"] = {name: [list(map(asdict, own)) for own in rows] for name, rows in by_head.items()}
    if rationales := {
        name: list(answers.rationales)
        for name, answers in predictions.items()
        if answers.rationales is not None
    }:
        found["rationale"] = rationales
    return found


def nested_columns(predictions: Predictions, extras: Details) -> Columns:
    decisions = {name: answers.decisions() for name, answers in predictions.items()}
    probabilities = {name: _by_label(answers) for name, answers in predictions.items()}
    kinds: Details = {"predicted": decisions, "probabilities": probabilities, **extras}
    return {kind: list(records(by_head)) for kind, by_head in kinds.items()}


def flat_columns(predictions: Predictions, extras: Details) -> Columns:
    columns: Columns = {}
    for name, answers in predictions.items():
        columns[f"predicted_{name}"] = [
            "; ".join(d) if isinstance(d, list) else d for d in answers.decisions()
        ]
    for kind, by_head in extras.items():
        columns |= {f"{kind}_{name}": list(map(_AS_TEXT[kind], cells)) for name, cells in by_head.items()}
    for name, answers in predictions.items():
        rounded = answers.probabilities.round(_DECIMALS).astype(object)
        rounded[_lacks_probabilities(answers)] = None
        for label, cells in zip(answers.head.labels, rounded.T.tolist(), strict=True):
            columns[f"probability_{name}_{label}"] = cells
    return columns


def _by_label(answers: HeadPredictions) -> list[dict[str, float] | None]:
    rows, labels = answers.probabilities.round(_DECIMALS).tolist(), answers.head.labels
    lacking = _lacks_probabilities(answers).tolist()
    return [
        None if lacks else dict(zip(labels, row, strict=True))
        for row, lacks in zip(rows, lacking, strict=True)
    ]


def _lacks_probabilities(answers: HeadPredictions) -> Flags:
    return answers.abstained | (not answers.weighed)


def _likeliest(probabilities: dict[str, float] | None, top: int) -> list[dict[str, Any]]:
    ranked = sorted((probabilities or {}).items(), key=lambda item: -item[1])
    return [{"label": label, "probability": probability} for label, probability in ranked[:top]]
