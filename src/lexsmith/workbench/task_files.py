"""From an uploaded table or document to a task's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.runtime.tokenising import well_formed
from lexsmith.tables.labels import Cell, HeadSettings, infer_head, label_key, read_cells
from lexsmith.tables.table import Table
from lexsmith.tables.tables import TABLE_SUFFIXES, open_table
from lexsmith.workbench.rows import NEIGHBOURS
from lexsmith.workbench.tasks import HEAD, MAX_LABELS, TaskHeader
from lexsmith.workbench.uploads import Upload

LONGEST_TEXT = 100_000
MAX_FILE_ROWS = 1_000_000

_LABEL_COLUMNS = (
    HEAD,
    "labels",
    "category",
    "categories",
    "class",
    "tag",
    "tags",
    "verdict",
    "topic",
    "type",
)
_DOCUMENT_COLUMNS = tuple(
    kind + ending
    for kind in ("document", "doc", "contract", "agreement", "case", "group", "file")
    for ending in ("", "_id", "id", "_name", "name", "_no", "_number")
)
_ROWS_PREVIEWED = 5
_CHARACTERS_PREVIEWED = 200


@dataclass(frozen=True)
class FileOptions:
    """A column that is None is guessed. One that is empty is not there."""

    text: str | None = None
    label: str | None = None
    document: str | None = None
    sentences: bool = False
    """A `.txt` file is a document, not a row a line."""
    new_labels: bool = False
    """Labels that the task lacks are added to it, not refused."""
    replace: bool = False
    """The file's labels win over those that rows have already."""


class FileRow(NamedTuple):
    text: str
    labels: Cell = None
    origin: str | None = None
    position: int | None = None
    set_aside: bool | None = None


@dataclass(frozen=True)
class FileRows:
    rows: list[FileRow]
    notices: list[str]
    sentences: dict[int, str]
    """All of a document's, headings too, by `position`."""


def read_rows(upload: Upload, task: TaskHeader, options: FileOptions) -> FileRows:
    """Labels are spelt as the task spells them."""
    suffix = upload.path.suffix
    if suffix not in TABLE_SUFFIXES or (suffix == ".txt" and options.sentences):
        document, failures = upload.document()
        rows = [
            FileRow(well_formed(each.with_lead_in), origin=upload.full_name, position=position)
            for position, each in enumerate(document.sentences)
            if not (each.is_heading or each.is_lead_in)
        ]
        read = FileRows(
            rows, failures, dict(enumerate(well_formed(each.plain) for each in document.sentences))
        )
    else:
        with upload.named_in_errors():
            read = _from_table(_table(upload, options), task, options)
    if not read.rows:
        raise InputError(f"{upload.name}: holds no text to label.")
    return read


def preview(upload: Upload, options: FileOptions) -> dict[str, Any]:
    """A table's first rows, the columns that an import would read, and the labels that it would find."""
    with upload.named_in_errors():
        table = _table(upload, options)
        columns = _columns(table, options)
        multi_label = bool(columns["label"]) and _holds_lists(table, columns["label"])
        cells = read_cells(_typed(table, columns["label"]), multi_label) if columns["label"] else []
    labels = sorted({label for cell in set(cells) for label in cell or ()})
    return {
        "rows": len(table.rows),
        "cells": {
            well_formed(name): [
                well_formed(cell[:_CHARACTERS_PREVIEWED]) for cell in table.strings(name)[:_ROWS_PREVIEWED]
            ]
            for name in [*table.columns, *table.derived]
        },
        "columns": columns,
        "multi_label": multi_label,
        "label_count": len(labels),
        "labels": [well_formed(label[:_CHARACTERS_PREVIEWED]) for label in labels[:MAX_LABELS]],
    }


def _table(upload: Upload, options: FileOptions) -> Table:
    table = open_table(upload.path, wanted=(options.text or "text", options.label or HEAD))
    if table.height > MAX_FILE_ROWS:
        raise InputError(f"{table.name}: over {MAX_FILE_ROWS:,} rows. Add a sample of them.")
    return table.whole()


def _columns(table: Table, options: FileOptions) -> dict[str, str]:
    def chosen(named: str | None, likely: Sequence[str]) -> str:
        if named is not None:
            return named and table.column(named)
        return next((found for name in likely if (found := table.find(name)) and found != text), "")

    text = table.column(options.text) if options.text else table.find("text")
    text = text or max(table.columns, key=lambda name: sum(map(len, table.strings(name))))
    # In the workbench's own export, `file` may be a table, which is no document.
    documents = _DOCUMENT_COLUMNS[:1] if table.find("set_aside") else _DOCUMENT_COLUMNS
    label, document = chosen(options.label, _LABEL_COLUMNS), chosen(options.document, documents)
    if label and document and options.document is None:
        # A column that merely restates the label would put all rows of a label on one side.
        names, labels = table.strings(document), table.strings(label)
        if len(set(names)) > 1 and len(set(zip(names, labels, strict=True))) == len(set(labels)):
            document = ""
    return {"text": text, "label": label, "document": document}


def _from_table(table: Table, task: TaskHeader, options: FileOptions) -> FileRows:
    columns, nothing = _columns(table, options), [None] * len(table.rows)
    texts = [_as_typed(text) for text in table.strings(columns["text"])]
    for row, text in zip(table.rows, texts, strict=True):
        if len(text) > LONGEST_TEXT:
            raise InputError(f"{table.name}, row {row}: over {LONGEST_TEXT:,} characters. Split the text.")
    labels = _labels(table, columns["label"], task, options) if columns["label"] else nothing
    origins = map(_as_typed, table.strings(columns["document"])) if columns["document"] else nothing
    sides = [{"true": True, "false": False}.get(cell.lower()) for cell in table.optional("set_aside")]
    rows = [
        FileRow(text, cell, origin or None, None, side)
        for text, cell, origin, side in zip(texts, labels, origins, sides, strict=True)
        if text
    ]
    notices = []
    if columns["label"]:
        notices.append(f'The labels are from the column "{columns["label"]}".')
    elif len(table.columns) > 1:
        notices.append("No column was read as labels.")
    # The workbench's own export is in the order of labelling.
    if columns["document"] and not table.find("set_aside"):
        rows = _placed(rows)
    return FileRows(rows, notices, {row.position: row.text for row in rows if row.position is not None})


def _placed(rows: list[FileRow]) -> list[FileRow]:
    """If each document's rows stand together, they are one another's context. A gap parts the documents."""
    runs = [origin for origin, _ in groupby(row.origin for row in rows)]
    gaps = {origin: NEIGHBOURS * number for number, origin in enumerate(runs)}
    if len(gaps) < len(runs):
        return rows
    return [row._replace(position=n + gaps[row.origin]) if row.origin else row for n, row in enumerate(rows)]


def _labels(table: Table, column: str, task: TaskHeader, options: FileOptions) -> Sequence[Cell]:
    values = _typed(table, column)
    cells = read_cells(values, task.multi_label, task.labels)
    new = {label for cell in set(cells) for label in cell or ()} - set(task.labels)
    if task.multi_label:
        # An empty cell is a row to label. Only an empty list says that no label applies.
        cells = [
            cell if cell or label_key(str(value)) == "[]" else None
            for cell, value in zip(cells, values, strict=True)
        ]
    elif any(len(cell or ()) > 1 for cell in cells) or (new and _holds_lists(table, column)):
        raise InputError(
            f'{table.name}: column "{column}" holds lists of labels, and this task takes one label a row. '
            "Start a task in which a row can have several."
        )
    for row, cell in zip(table.rows, cells, strict=True):
        for label in () if options.new_labels else new.intersection(cell or ()):
            hint = did_you_mean(label, task.labels) or f" They are {', '.join(task.labels)}."
            raise InputError(f'{table.name}, row {row}: "{label[:60]}" is not among the labels.{hint}')
    return cells


def _holds_lists(table: Table, column: str) -> bool:
    try:
        return infer_head(table, column, HeadSettings()).multi_label
    except InputError:  # It has fewer than two labels, which is no fault in one file of a task.
        return False


def _typed(table: Table, column: str) -> list[Any]:
    return [_as_typed(value) if isinstance(value, str) else value for value in table.values(column)]


def _as_typed(cell: str) -> str:
    return well_formed(cell).strip()
