"""`lexsmith evaluate`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.core.predictions import Classifier
from lexsmith.core.task import Example, Head, Task
from lexsmith.evaluation.measuring import Entrant, majority_entrant, measure, timed
from lexsmith.evaluation.report import Report
from lexsmith.language_models.prompting.classifier import PromptedClassifier
from lexsmith.language_models.prompting.opening import Model, is_prompted, open_classifier
from lexsmith.runtime.decisions import BaseRate
from lexsmith.runtime.model import SavedModel
from lexsmith.tables.checks import keep_usable, label_counts, name_rows, refuse_unknown_labels
from lexsmith.tables.examples import LabelledColumns, as_list, read_examples
from lexsmith.tables.labels import HeadSettings, infer_head
from lexsmith.tables.table import Table
from lexsmith.tables.tables import TableLike, files_among, table_source


def evaluate(
    models: Model | Sequence[Model],
    test: TableLike,
    *,
    out: str | Path | None = None,
    text: str | None = None,
    label: str | Sequence[str] = (),
    group: str | None = None,
    base_rate: BaseRate | None = None,
    task: str | Path | None = None,
    base_url: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Report:
    """Measure one or several models on labelled rows, beside the baselines of the first trained one.

    `text`, `label` and `group` default to the columns that it was trained with. A language model takes its
    labels from `task`, or else from that model or the test rows. `out` is a `.html` or `.json` file.
    """
    given = list(models) if isinstance(models, Sequence) and not isinstance(models, str) else [models]
    # A fitted `TextClassifier` holds its model under this name.
    given = [getattr(model, "model_", model) for model in given]
    if destination := Destination.of(out, overwrite):
        if destination.path.suffix.lower() not in (".html", ".json"):
            raise InputError(f"{out}: the extension picks the format. Use .html or .json.")
        destination.check(files_among(test))
    opened = [model if is_prompted(model) else open_classifier(model, base_rate=base_rate) for model in given]
    saved = next((model for model in opened if isinstance(model, SavedModel)), None)
    wanted = as_list(label) or ([head.name for head in saved.task.heads] if saved else [])
    text = text or (saved.manifest.text_column if saved else "text")
    source = LabelledColumns(text, dict.fromkeys(wanted, HeadSettings()), group)
    table = source.read(table_source(test, encoding), "test data")

    def default_task() -> Task:
        return (
            saved.task
            if saved
            else Task(tuple(infer_head(table, *head) for head in source.heads_of(table).items()))
        )

    loaded = [
        m
        if isinstance(m, SavedModel)
        else open_classifier(m, Source.of(task, encoding), base_url, base_rate, default_task)
        for m in opened
    ]
    names = [_name(model) for model in given]
    _refuse_different_tasks(loaded, names)
    if group is None and saved and saved.manifest.group_column:
        group = table.find(saved.manifest.group_column)
    examples, notes = _read_test_rows(table, loaded[0].task, text, as_list(label), group)
    examples, seen, seen_notes = _leave_out_seen(examples, loaded)

    texts = [example.text for example in examples]
    entrants = []
    for name, model in zip(names, loaded, strict=True):
        predictions, speed = timed(model, texts)
        size, rules = (model.size_bytes, model.rules) if isinstance(model, SavedModel) else (None, {})
        entrants.append(Entrant(name, predictions, size_bytes=size, texts_per_second=speed, rules=rules))
    if saved and (baseline := saved.baseline(base_rate)):
        entrants.append(Entrant("TF-IDF", baseline.predict(texts), is_baseline=True))
    counts = (
        saved.manifest.label_counts
        if saved
        else {h.name: label_counts(examples, h) for h in loaded[0].task.heads}
    )
    entrants.append(majority_entrant((saved or loaded[0]).task, counts, len(texts)))
    report = measure(entrants, examples, Path(table.name).name, seen_notes + notes, quote=True)
    report = replace(report, seen_in_training=[example.row for example in seen])
    if destination:
        _write(report, destination)
    return report


def _name(model: Model) -> str:
    if isinstance(model, str | Path):
        return str(model)
    return str(model.folder) if isinstance(model, SavedModel) else type(model).__name__


def _refuse_different_tasks(models: Sequence[Classifier], names: Sequence[str]) -> None:
    if not models:
        raise InputError("Name at least one model.")
    tasks = [{(head.name, head.labels, head.multi_label) for head in model.task.heads} for model in models]
    for name, task in zip(names, tasks, strict=True):
        if not task >= tasks[0]:
            raise InputError(
                f"{name} and {names[0]} have different heads or labels, so they cannot be compared."
            )


def _label_columns(heads: Sequence[Head], given: Sequence[str]) -> dict[str, str]:
    """The column for each head that is to be measured."""
    names = [head.name for head in heads]
    if set(given) <= set(names):
        return {name: name for name in given or names}
    if len(given) != len(heads):
        raise InputError(f"Give --label once for each of the model's heads, in order: {', '.join(names)}.")
    return dict(zip(names, given, strict=True))


def _read_test_rows(
    table: Table, task: Task, text: str, labels: Sequence[str], group: str | None
) -> tuple[list[Example], list[str]]:
    columns = _label_columns(task.heads, labels)
    found = {head: column for head, column in columns.items() if table.find(column)} or columns
    notes = [
        f'The file has no column "{columns[head]}", so that head is not measured.'
        for head in columns
        if head not in found
    ]
    table = replace(
        table, columns=table.columns | {head: table.values(column) for head, column in found.items()}
    )
    heads = [head for head in task.heads if head.name in found]
    usable = keep_usable(read_examples(table, heads, text, group), table.name)
    refuse_unknown_labels(usable.examples, heads, table.name)
    return usable.examples, notes + usable.notes


def _leave_out_seen(
    examples: list[Example], models: Sequence[Classifier]
) -> tuple[list[Example], list[Example], list[str]]:
    """The rows to measure on, the rows that a model was trained on, and what to say of that."""
    texts = [example.text for example in examples]
    seen = [model.has_seen(texts) for model in models if isinstance(model, SavedModel | PromptedClassifier)]
    trained, tuned, pooled = (
        np.any([np.zeros(len(texts), bool), *(each[role] for each in seen if role in each)], axis=0)
        for role in ("train", "dev", "unlabeled")
    )
    known = list(compress(examples, trained))
    notes = []
    if trained.all():
        notes.append(
            "The model was trained on every one of these rows. The scores say nothing about new text."
        )
        return examples, known, notes
    if known:
        notes.append(
            f"Left out {len(known):,} test row(s) that the model was trained on: {name_rows(known)}."
        )
    if count := (tuned & ~trained).sum():
        notes.append(f"{count:,} row(s) were dev rows in training, so the scores may be a little high.")
    if count := (pooled & ~trained).sum():
        notes.append(
            f"{count:,} row(s) were in the unlabelled pool: the model saw their text, not their labels."
        )
    return list(compress(examples, ~trained)), known, notes


def _write(report: Report, out: Destination) -> None:
    from lexsmith.evaluation.rendering import report_html, report_json

    with out.writing() as scratch:
        scratch.write_bytes(
            (report_html if out.path.suffix.lower() == ".html" else report_json)(report).encode()
        )
