"""`lexsmith predict`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError, UnreadFilesError
from lexsmith.core.progress import log
from lexsmith.data.table import Table
from lexsmith.data.texts import Paths, as_paths, read_texts
from lexsmith.data.writers import check_table_output, records, write_table
from lexsmith.prompting.opening import Model, open_classifier, text_column
from lexsmith.recipes.prediction_columns import Columns, details, flat_columns, nested_columns
from lexsmith.runtime.base_rates import BaseRate


def predict(
    model: Model,
    paths: Paths = (),
    *,
    texts: Sequence[str] | None = None,
    out: str | Path | None = None,
    text: str | None = None,
    sentences: bool = False,
    top: int = 0,
    explain: bool = False,
    base_rate: BaseRate | None = None,
    task: str | Path | None = None,
    base_url: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
) -> list[dict[str, Any]]:
    """A record for each row of the tables, sentence of the documents, or one of `texts`, in order.

    It holds the input's fields, `predicted` and `probabilities`. If some documents cannot be read, the
    rest are done and written to `out`, and then `UnreadFilesError` is raised.
    """
    files, failures = as_paths(paths), list[str]()
    if isinstance(texts, str) or bool(files) == (texts is not None):
        raise InputError("Give either paths or a list of texts, as in predict(model, texts=[text]).")
    if out is not None:
        check_table_output(Path(out), overwrite, files)
    classifier = open_classifier(model, task, base_url, base_rate, encoding)
    column = text or text_column(classifier)
    if texts is None:
        tables = list(read_texts(files, column, failures, encoding, sentences))
    else:
        tables = [Table("texts", {column: list(texts)}, list(range(1, len(texts) + 1)))]
    if not tables:
        raise UnreadFilesError(failures, [])
    read = [each for table in tables for each in table.texts(column)]
    predictions = classifier.predict(read)
    extras = details(classifier, read, predictions, top, explain)
    inputs = _stacked(tables, column)
    nested = _beside(inputs, nested_columns(predictions, extras))
    if out is not None:
        is_json = Path(out).suffix.lower() in (".json", ".jsonl")
        write_table(nested if is_json else _beside(inputs, flat_columns(predictions, extras)), out, overwrite)
    result = list(records(nested))
    if failures:
        raise UnreadFilesError(failures, result)
    return result


def _stacked(tables: Sequence[Table], text: str) -> Columns:
    """All tables' rows. The text column is one column, however each file spells it."""
    name = tables[0].column(text)
    renamed = [
        {name if key == t.column(text) else key: cells for key, cells in t.columns.items()} for t in tables
    ]
    stacked: Columns = {key: [] for columns in renamed for key in columns}
    for table, columns in zip(tables, renamed, strict=True):
        for key, cells in stacked.items():
            cells += columns.get(key) or [None] * len(table.rows)
    return stacked


def _beside(inputs: Columns, outputs: Columns) -> Columns:
    """An input column with an output's name, as in an earlier run's file, is kept under another."""
    kept = {}
    for name, cells in inputs.items():
        free = name
        while free in outputs or (free != name and free in inputs):
            free = f"input_{free}"
        if free != name:
            log.info('The input\'s column "%s" is kept as "%s".', name, free)
        kept[free] = cells
    return kept | outputs
