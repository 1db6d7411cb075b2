"""Audit a classifier on a user's own texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexsmith.auditing.classifier_report import classifier_report
from lexsmith.auditing.report import Report
from lexsmith.auditing.swapped_texts import swap_texts
from lexsmith.augmenting.identity_files import Axes
from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Classifier
from lexsmith.core.progress import log
from lexsmith.core.task import Example, Head, Task
from lexsmith.language_models.prompting.opening import text_column
from lexsmith.runtime.model import SavedModel
from lexsmith.tables.checks import refuse_unknown_labels
from lexsmith.tables.examples import read_examples
from lexsmith.tables.labels import HeadSettings, infer_head
from lexsmith.tables.table import Table
from lexsmith.tables.tables import read_table


@dataclass(frozen=True)
class TextFile:
    path: Path
    text: str | None
    labels: Sequence[str]
    group: str | None
    encoding: str | None

    def task(self) -> Task:
        """As the file's label columns imply."""
        names = self.labels or ["label"]
        table = read_table(self.path, self.encoding, wanted=(self.text or "text", *names))
        if not self.labels and not table.find("label"):
            raise InputError(f"{table.name} has no labels to prompt for. Describe them in --task FILE.")
        return Task(tuple(infer_head(table, name, HeadSettings()) for name in names))


def audit_classifiers(
    models: dict[str, Classifier], file: TextFile, axes: Axes, audited: Sequence[str], beta: float, seed: int
) -> tuple[list[Report], dict[str, list[Any]]]:
    """A report for each model, and a table of every version's predictions."""
    first = next(iter(models.values()))
    text = file.text or text_column(first)
    table = read_table(file.path, file.encoding, wanted=(text, *file.labels))
    examples = {
        name: _without_seen_labels(name, model, _examples(table, model.task.heads, text, file))
        for name, model in models.items()
    }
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
        report = classifier_report(name, examples[name], versions, predictions, beta, seed)
        report["coverage"]["untested_axes"] = [axis for axis in audited if axis not in report["axes"]]
        reports.append(report)
        for head, predicted in predictions.items():
            columns[f"predicted {head}" + (f" ({name})" if len(models) > 1 else "")] = predicted.decisions()
    return reports, columns


def _examples(table: Table, heads: Sequence[Head], text: str, file: TextFile) -> list[Example]:
    """The rows that have text, with labels for the heads that have a column."""
    names = [head.name for head in heads]
    if not set(file.labels) <= set(names):
        if len(file.labels) > len(names):
            raise InputError(f"The model predicts {', '.join(names)}. Give at most one --label for each.")
        named = {name: table.values(column) for name, column in zip(names, file.labels, strict=False)}
        table = replace(table, columns=table.columns | named)
    elif len(heads) == 1 and not table.find(heads[0].name) and table.find("label"):
        table = replace(table, columns=table.columns | {heads[0].name: table.values("label")})
    for column in file.labels:
        table.column(column)
    labelled = [head for head in heads if table.find(head.name)]
    examples = [e for e in read_examples(table, labelled, text, file.group) if e.text.strip()]
    if not examples:
        raise InputError(f'{table.name}: the column "{text}" is empty. Name another with --text.')
    refuse_unknown_labels(examples, labelled, table.name)
    return examples


def _without_seen_labels(name: str, model: Classifier, examples: list[Example]) -> list[Example]:
    """Rows that the model was trained on would flatter its F1. They still count for RFS."""
    if not isinstance(model, SavedModel) or not any(example.labels for example in examples):
        return examples
    seen = model.has_seen([example.text for example in examples])["train"]
    if seen.all():
        log.info("%s was trained on all of these rows, so its F1 and LSS say nothing about new text.", name)
        return examples
    if seen.any():
        log.info("%s was trained on %d of these rows. They are left out of its F1.", name, seen.sum())
    return [replace(e, labels={}) if trained else e for e, trained in zip(examples, seen, strict=True)]
