"""`lexsmith evaluate`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from lexsmith.core.atomic import check_output, writing
from lexsmith.core.errors import InputError
from lexsmith.core.task import Example, Head
from lexsmith.data.checks import keep_usable, name_rows, refuse_unknown_labels
from lexsmith.data.examples import read_examples
from lexsmith.data.labels import HeadSettings
from lexsmith.data.table import Table
from lexsmith.evaluation.measuring import Entrant, majority_entrant, measure, timed
from lexsmith.evaluation.report import Report
from lexsmith.recipes.training_data import Columns, Data
from lexsmith.runtime.base_rates import BaseRate
from lexsmith.runtime.model import SavedModel, load

Model = str | Path | SavedModel


def evaluate(
    models: Model | Sequence[Model],
    test: Data,
    *,
    out: str | Path | None = None,
    text: str | None = None,
    label: str | Sequence[str] = (),
    group: str | None = None,
    base_rate: BaseRate | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Report:
    """Measure one or several models on labelled rows, beside the first one's baselines.

    `text`, `label` and `group` default to the columns that the first model was trained with.
    `out` is a `.html` or `.json` file.
    """
    given = [models] if isinstance(models, str | Path | SavedModel) else list(models)
    if out is not None:
        if Path(out).suffix.lower() not in (".html", ".json"):
            raise InputError(f"{out}: the extension picks the format. Use .html or .json.")
        check_output(Path(out), overwrite, [Path(test)] if isinstance(test, str | Path) else [])
    loaded = [load(model, base_rate) for model in given]
    names = [str(model.folder if isinstance(model, SavedModel) else model) for model in given]
    _refuse_different_tasks(loaded, names)
    first = loaded[0]
    columns = _label_columns(first.task.heads, [label] if isinstance(label, str) else label)
    text = text or first.manifest.text_column
    table = Columns(text, dict.fromkeys(columns.values(), HeadSettings()), group, encoding).read(
        test, "test data"
    )
    examples, notes = _read_test_rows(table, first, text, columns, group)
    examples, seen, seen_notes = _leave_out_seen(examples, loaded)

    texts = [example.text for example in examples]
    entrants = []
    for name, model in zip(names, loaded, strict=True):
        predictions, speed = timed(model, texts)
        entrants.append(Entrant(name, predictions, size_bytes=model.size_bytes, texts_per_second=speed))
    entrants.append(Entrant("TF-IDF", first.baseline(base_rate).predict(texts), is_baseline=True))
    entrants.append(majority_entrant(first, len(texts)))
    report = measure(entrants, examples, Path(table.name).name, seen_notes + notes, quote=True)
    report = replace(report, seen_in_training=[example.row for example in seen])
    if out is not None:
        _write(report, Path(out), overwrite)
    return report


def _refuse_different_tasks(models: Sequence[SavedModel], names: Sequence[str]) -> None:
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
    table: Table, model: SavedModel, text: str, columns: dict[str, str], group: str | None
) -> tuple[list[Example], list[str]]:
    found = {head: column for head, column in columns.items() if table.find(column)} or columns
    notes = [
        f'The file has no column "{columns[head]}", so that head is not measured.'
        for head in columns
        if head not in found
    ]
    table = replace(
        table, columns=table.columns | {head: table.values(column) for head, column in found.items()}
    )
    if group is None and model.manifest.group_column:
        group = table.find(model.manifest.group_column)
    heads = [head for head in model.task.heads if head.name in found]
    usable = keep_usable(read_examples(table, heads, text, group), table.name)
    refuse_unknown_labels(usable.examples, heads, table.name)
    return usable.examples, notes + usable.notes


def _leave_out_seen(
    examples: list[Example], models: Sequence[SavedModel]
) -> tuple[list[Example], list[Example], list[str]]:
    """The rows to measure on, the rows that a model was trained on, and what to say of that."""
    seen = [model.has_seen([example.text for example in examples]) for model in models]
    trained, tuned, pooled = (
        np.any([s[role] for s in seen], axis=0) for role in ("train", "dev", "unlabeled")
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


def _write(report: Report, out: Path, overwrite: bool) -> None:
    from lexsmith.evaluation.rendering import report_html, report_json

    with writing(out, overwrite) as scratch:
        scratch.write_bytes((report_html if out.suffix.lower() == ".html" else report_json)(report).encode())
