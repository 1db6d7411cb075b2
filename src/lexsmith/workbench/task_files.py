"""From an uploaded table or document to a task's rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.runtime.tokenising import well_formed
from lexsmith.tables.labels import HeadSettings, infer_head, read_cells
from lexsmith.tables.table import Table
from lexsmith.tables.tables import TABLE_SUFFIXES, open_table
from lexsmith.workbench.uploads import Upload

LONGEST_TEXT = 100_000
MAX_FILE_ROWS = 1_000_000

# `write_table` puts an apostrophe before what a spreadsheet would run.
_SPREADSHEET_GUARD = re.compile(r"^'(?=[-=+@\t\r])")


@dataclass(frozen=True)
class FileOptions:
    text: str = "text"
    label: str | None = None
    """Default: the column `label`, if there is one."""
    sentences: bool = False
    """A `.txt` file is a document, not a row a line."""
    new_labels: bool = False
    """Labels that the task lacks are added to it, not refused."""
    replace: bool = False
    """The file's labels win over those that rows have already."""


@dataclass(frozen=True)
class FileRows:
    texts: list[str]
    labels: list[str | None]
    notices: list[str]


def read_rows(upload: Upload, known: Sequence[str], options: FileOptions) -> FileRows:
    """Labels are spelt as in `known`."""
    suffix = upload.path.suffix
    if suffix not in TABLE_SUFFIXES or (suffix == ".txt" and options.sentences):
        document, failures = upload.document()
        sentences = [each for each in document.sentences if not (each.is_heading or each.is_lead_in)]
        rows = FileRows([well_formed(s.with_lead_in) for s in sentences], [None] * len(sentences), failures)
    else:
        with upload.named_in_errors():
            wanted = (options.text, options.label or "label")
            table = open_table(upload.path, wanted=wanted)
            if table.height > MAX_FILE_ROWS:
                raise InputError(f"{table.name}: over {MAX_FILE_ROWS:,} rows. Add a sample of them.")
            rows = _from_table(table.whole(), known, options)
    if not rows.texts:
        raise InputError(f"{upload.name}: holds no text to label.")
    return rows


def _from_table(table: Table, known: Sequence[str], options: FileOptions) -> FileRows:
    texts = [_as_typed(text) for text in table.strings(options.text)]
    column = options.label or table.find("label")
    labels = _labels(table, column, known, options) if column else [None] * len(texts)
    for row, text in zip(table.rows, texts, strict=True):
        if len(text) > LONGEST_TEXT:
            raise InputError(f"{table.name}, row {row}: over {LONGEST_TEXT:,} characters. Split the text.")
    kept = [index for index, text in enumerate(texts) if text]
    return FileRows([texts[index] for index in kept], [labels[index] for index in kept], [])


def _labels(table: Table, column: str, known: Sequence[str], options: FileOptions) -> list[str | None]:
    values = [_as_typed(value) if isinstance(value, str) else value for value in table.values(column)]
    cells = read_cells(values, False, known)
    new = {label for cell in cells for label in cell or ()} - set(known)
    several = any(len(cell or ()) > 1 for cell in cells)
    if several or (
        len(new) > 1 and options.new_labels and infer_head(table, column, HeadSettings()).multi_label
    ):
        raise InputError(
            f'{table.name}: column "{column}" holds lists of labels, and a task here takes one label a row. '
            "Use lexsmith train for such a file."
        )
    for row, cell in zip(table.rows, cells, strict=True):
        if cell and cell[0] in new and not options.new_labels:
            hint = did_you_mean(cell[0], known) or f" They are {', '.join(known)}."
            raise InputError(f'{table.name}, row {row}: "{cell[0][:60]}" is not among the labels.{hint}')
    return [cell[0] if cell else None for cell in cells]


def _as_typed(cell: str) -> str:
    return well_formed(_SPREADSHEET_GUARD.sub("", cell)).strip()
