"""Read CSV, TSV, XLSX, JSON, JSON Lines, Parquet and plain text into a `Table`."""

import csv
import io
import json
import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from lexsmith.core.decoding import decode
from lexsmith.core.errors import InputError, first_line
from lexsmith.core.progress import log, track
from lexsmith.data.cases import with_case_columns
from lexsmith.data.table import Table, cell_text, column_key

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet", ".txt")
MAX_TABLE_BYTES = 4 * 1024**3
STREAMED_BYTES = 32 * 1024**2

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30

NumberedRows = list[tuple[int, Sequence[Any]]]


def read_table(path: str | Path, encoding: str | None = None, wanted: Sequence[str] = ("text",)) -> Table:
    """Read a table. `wanted` names columns that it should have, by which the header row is recognised."""
    path = Path(path)
    name, suffix = str(path), path.suffix.lower()
    if not path.is_file():
        raise InputError(f"{name}: {'a folder, not a table' if path.is_dir() else 'no such file'}.")
    if suffix not in TABLE_SUFFIXES:
        raise InputError(f"{name}: not a table format that lexsmith reads. Use {', '.join(TABLE_SUFFIXES)}.")
    _check_size(name, path.stat().st_size)
    if suffix == ".xlsx":
        table = _read_workbook(path, wanted)
    elif suffix == ".parquet":
        table = _read_parquet(path)
    elif suffix in (".jsonl", ".ndjson") and path.stat().st_size > STREAMED_BYTES:
        table = table_from_records(name, _stream_json_lines(path, encoding), wanted[0])
    else:
        content = decode(path.read_bytes(), name, encoding)
        if not content.strip():
            raise InputError(f"{name}: the file is empty.")
        if suffix in (".csv", ".tsv"):
            table = _read_separated(name, content, wanted)
        elif suffix == ".txt":
            lines = _lines(content.rstrip())
            table = Table(name, {wanted[0]: lines}, list(range(1, len(lines) + 1)))
        else:
            table = _read_json(name, content, wanted)
    if not table.rows:
        raise InputError(f"{name}: the file has no rows of data.")
    return table


def table_from_records(name: str, records: Iterable[tuple[int, Any]], text_column: str = "text") -> Table:
    """A table from numbered mappings. A bare string stands for a text."""
    rows, mappings = [], []
    for row, record in records:
        if not isinstance(record, str | Mapping):
            raise InputError(f"{name}, row {row}: expected a record with fields, not {str(record)[:40]}.")
        rows.append(row)
        mappings.append({text_column: record} if isinstance(record, str) else record)
    fields = dict.fromkeys(field for mapping in mappings for field in mapping)
    columns = {field: [mapping.get(field) for mapping in mappings] for field in fields}
    return with_case_columns(Table(name, columns, rows))


def _check_size(name: str, size: int) -> None:
    if size == 0:
        raise InputError(f"{name}: the file is empty.")
    if size > MAX_TABLE_BYTES:
        raise InputError(
            f"{name}: {size / 1024**3:.1f} GiB of data is over the limit of 4 GiB. Split the file."
        )


def _lines(content: str) -> list[str]:
    # str.splitlines would also break at form feeds and U+2028, which occur inside texts.
    return [line.removesuffix("\n") for line in io.StringIO(content, newline=None)]


def _read_json(name: str, content: str, wanted: Sequence[str]) -> Table:
    """An array of records, an object around one such array, or a record on each line."""
    decoder = json.JSONDecoder()
    values, position, line = [], 0, 1
    while (start := json.decoder.WHITESPACE.match(content, position).end()) < len(content):  # type: ignore[attr-defined]
        line += content.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(content, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}: not valid JSON ({first_line(error)}).") from error
        values.append((line, value))
        line += content.count("\n", start, position)
    if len(values) == 1:
        whole = values[0][1]
        if isinstance(whole, dict) and not _count_wanted(whole, wanted):
            arrays = [value for value in whole.values() if isinstance(value, list)]
            whole = arrays[0] if len(arrays) == 1 else whole
        if isinstance(whole, list):
            values = list(enumerate(whole, start=1))
    return table_from_records(name, values, wanted[0])


def _stream_json_lines(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    number = 0
    try:
        with path.open(encoding=encoding or "utf-8-sig") as file:
            for number, line in enumerate(track(file, f"Reading {path.name}"), start=1):
                if line.strip():
                    yield number, json.loads(line, object_pairs_hook=_with_shared_keys)
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{path}: not {encoding or 'UTF-8'} text. Pass the right --encoding.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}, line {number}: not valid JSON ({first_line(error)}).") from error


def _with_shared_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Otherwise each of a million records holds its own copy of every field name."""
    return {sys.intern(key): value for key, value in pairs}


def _read_parquet(path: Path) -> Table:
    import polars

    try:
        frame = polars.read_parquet(path, glob=False)
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException) as error:
        raise InputError(f"{path}: not a readable Parquet file ({first_line(error)}).") from error
    return Table(str(path), frame.to_dict(as_series=False), list(range(1, frame.height + 1)))


def _read_workbook(path: Path, wanted: Sequence[str]) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(str(path), sum(member.file_size for member in archive.infolist()))
        with CalamineWorkbook.from_path(path) as workbook:
            sheets = {
                title: _cells_of(workbook.get_sheet_by_name(title, load_merged_cells=True))
                for title in workbook.sheet_names
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: not a readable XLSX file; is it damaged or encrypted? ({error})"
        ) from error
    matches = {title: _find_header(cells, wanted)[0] for title, cells in sheets.items() if cells}
    if not matches:
        raise InputError(f"{path}: the file is empty.")
    titles = [title for title, count in matches.items() if count == max(matches.values())]
    if len(titles) > 1 and matches[titles[0]]:
        raise InputError(
            f'{path}: sheets "{titles[0]}" and "{titles[1]}" both have the column "{wanted[0]}". '
            "Save the one you mean as a file of its own."
        )
    return _table_under_header(str(path), sheets[titles[0]], wanted)


def _cells_of(sheet: Any) -> list[list[Any]]:
    """As Excel shows them: 3.0 is 3, and a cell merged down over several rows belongs to each."""
    cells = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells


def _read_separated(name: str, content: str, wanted: Sequence[str]) -> Table:
    csv.field_size_limit(2**31 - 1)

    def parse(separator: str, **dialect: Any) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(content, newline=""), delimiter=separator, **dialect)

    def fit(separator: str) -> tuple[int, int]:
        top = list(islice(parse(separator, skipinitialspace=True), _ROWS_ABOVE_HEADER))
        count, index = _find_header(top, wanted)
        return count, len(top[index])

    separator = max("\t,;|" if name.lower().endswith(".tsv") else _SEPARATORS, key=fit)
    top = list(islice(parse(separator), _ROWS_ABOVE_HEADER))
    padded = any(cell.startswith(" ") for cell in top[_find_header(top, wanted)[1]][1:])
    rows: list[list[str]] = []
    try:
        rows.extend(parse(separator, strict=True, skipinitialspace=padded))
    except csv.Error as error:
        if separator != "\t":
            raise InputError(
                f"{name}, row {len(rows) + 1}: a quotation mark is not closed, or not doubled inside a cell "
                f"({error}). Fix the row, or save the table as XLSX."
            ) from error
        # Tab-separated text is often written with no quoting at all.
        rows = list(parse(separator, quoting=csv.QUOTE_NONE))
    return _table_under_header(name, rows, wanted)


def _count_wanted(cells: Iterable[Any], wanted: Sequence[str]) -> int:
    return len({column_key(cell) for cell in cells} & {column_key(name) for name in wanted})


def _is_blank(cells: Sequence[Any]) -> bool:
    return not any(cell_text(cell).strip() for cell in cells)


def _find_header(rows: Sequence[Sequence[Any]], wanted: Sequence[str]) -> tuple[int, int]:
    """How many wanted columns the header has, and its index. With none, it is the first row with content."""
    top = rows[:_ROWS_ABOVE_HEADER]
    index = max(range(len(top)), key=lambda i: (_count_wanted(top[i], wanted), not _is_blank(top[i])))
    return _count_wanted(top[index], wanted), index


def _table_under_header(name: str, rows: Sequence[Sequence[Any]], wanted: Sequence[str]) -> Table:
    found, index = _find_header(rows, wanted)
    header = [cell_text(cell).strip() for cell in rows[index]]
    header_keys = [column_key(title) for title in header]
    width = len(header)
    body: NumberedRows = []
    for number, cells in enumerate(rows[index + 1 :], start=index + 2):
        is_empty_text = width == 1 and list(cells) == [""]
        if _is_blank(cells) and not is_empty_text:
            continue
        if (
            width > 1
            and column_key(cells[0]) == header_keys[0]
            and list(map(column_key, cells)) == header_keys
        ):
            log.info("%s, row %d: skipped, as it repeats the header.", name, number)
            continue
        if found and len(cells) > width and not _is_blank(cells[width:]):
            raise InputError(
                f"{name}, row {number}: {len(cells)} cells under a header of {width}. "
                "Put quotation marks around a text that contains the separator."
            )
        body.append((number, cells))
    columns: dict[str, list[Any]] = {}
    for position, title in enumerate(header):
        values = [cells[position] if position < len(cells) else "" for _, cells in body]
        if not title and _is_blank(values):
            continue
        if title in columns and _count_wanted([title], wanted):
            raise InputError(f'{name}: two columns are named "{title}". Rename one.')
        columns[f"{title} (column {position + 1})".strip() if not title or title in columns else title] = (
            values
        )
    return Table(name, columns, [number for number, _ in body])
