"""Audit a classifier on a user's own texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexsmith.auditing.classifier_report import classifier_report
from lexsmith.auditing.report import Report
from lexsmith.auditing.swapped_texts import swap_texts
from lexsmith.augment.identity_files import Axes
from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.predictions import Classifier
from lexsmith.core.progress import log
from lexsmith.core.task import Example, Head
from lexsmith.data.examples import read_examples
from lexsmith.data.table import Table
from lexsmith.data.tables import read_table


@dataclass(frozen=True)
class TextFile:
    path: Path
    text: str
    labels: Sequence[str]
    group: str | None
    encoding: str | None


def audit_classifiers(
    models: dict[str, Classifier], file: TextFile, axes: Axes, audited: Sequence[str], beta: float, seed: int
) -> tuple[list[Report], dict[str, list[Any]]]:
    """A report for each model, and a table of every version's predictions."""
    table = read_table(file.path, file.encoding, wanted=(file.text, *file.labels))
    examples = {name: _examples(table, model.task.heads, file) for name, model in models.items()}
    texts = next(iter(examples.values()))
    if skipped := len(table.rows) - len(texts):
        log.info("%s: skipped %d rows without text.", table.name, skipped)
    versions = swap_texts([example.text for example in texts], axes, audited)
    columns: dict[str, list[Any]] = {
        "row": [texts[version.source].row for version in versions],
        "axis": [version.axis for version in versions],
        "identity": [version.identity for version in versions],
        "text": [version.text for version in versions],
    }
    reports = []
    for name, model in models.items():
        predictions = model.predict(columns["text"])
        reports.append(classifier_report(name, examples[name], versions, predictions, beta, seed))
        for head, predicted in predictions.items():
            columns[f"predicted {head}" + (f" ({name})" if len(models) > 1 else "")] = predicted.decisions()
    return reports, columns


def _examples(table: Table, heads: Sequence[Head], file: TextFile) -> list[Example]:
    """The rows that have text, with labels for the heads that have a column."""
    if file.labels:
        if len(file.labels) != len(heads):
            names = ", ".join(head.name for head in heads)
            raise InputError(f"The model predicts {names}. Give --label once for each, in that order.")
        named = {head.name: table.values(column) for head, column in zip(heads, file.labels, strict=True)}
        table = replace(table, columns=table.columns | named)
    elif len(heads) == 1 and not table.find(heads[0].name) and table.find("label"):
        table = replace(table, columns=table.columns | {heads[0].name: table.values("label")})
    labelled = [head for head in heads if table.find(head.name)]
    examples = [e for e in read_examples(table, labelled, file.text, file.group) if e.text.strip()]
    if not examples:
        raise InputError(f'{table.name}: the column "{file.text}" is empty. Name another with --text.')
    for example in examples:
        for head in labelled:
            if unknown := [label for label in example.labels.get(head.name, ()) if label not in head.labels]:
                hint = did_you_mean(unknown[0], head.labels) or f" It knows {', '.join(head.labels[:12])}."
                raise InputError(
                    f'{table.name}, row {example.row}: the model has no label "{unknown[0]}".{hint}'
                )
    return examples
