"""Write columns as CSV, TSV, XLSX, JSON, JSON Lines or Parquet. Users' text stays text."""

import csv
import datetime
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lexsmith.core.atomic import check_output, writing
from lexsmith.core.errors import InputError
from lexsmith.data.table import cell_text

Columns = Mapping[str, Sequence[Any]]

OUTPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")

_XLSX_ROWS = 1_048_576
_XLSX_COLUMNS = 16_384
_XLSX_CELL_CHARACTERS = 32_767
_XLSX_EXACT_INTEGERS = 10**15
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode
_SIGNED_NUMBER = re.compile(r"[+-]\d+([.,]\d+)?([eE][+-]?\d+)?")


def check_table_output(path: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    if path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise InputError(f"{path}: the extension picks the format. Use {', '.join(OUTPUT_SUFFIXES)}.")
    check_output(path, overwrite, inputs)


def write_table(columns: Columns, path: str | Path, overwrite: bool = False) -> None:
    path = Path(path)
    check_table_output(path, overwrite)
    suffix = path.suffix.lower()
    with writing(path, overwrite) as scratch:
        if suffix == ".xlsx":
            _write_workbook(columns, scratch)
        elif suffix == ".parquet":
            _write_parquet(columns, scratch)
        elif suffix in (".csv", ".tsv"):
            _write_separated(columns, scratch, "," if suffix == ".csv" else "\t")
        else:
            with scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
                if suffix == ".json":
                    file.write("[\n" + ",\n".join(map(json_line, records(columns))) + "\n]\n")
                else:
                    file.writelines(line + "\n" for line in map(json_line, records(columns)))


def records(columns: Columns) -> Iterator[dict[str, Any]]:
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def json_line(record: Mapping[str, Any]) -> str:
    try:
        return _encode_json(record)
    except ValueError:
        # NaN, with which pandas and Parquet mark an empty cell, is not JSON.
        return _encode_json(json.loads(json.dumps(record, default=str), parse_constant=lambda _: None))


def _inert(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = cell_text(value)
    return "'" + text if text.startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(text) else text


def _write_separated(columns: Columns, path: Path, separator: str) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(_inert, columns))
        writer.writerows(zip(*(map(_inert, values) for values in columns.values()), strict=True))


def _write_workbook(columns: Columns, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    height = max(map(len, columns.values()), default=0)
    if height >= _XLSX_ROWS or len(columns) > _XLSX_COLUMNS:
        raise InputError(f"{path.name}: too many rows or columns for Excel. Write .csv or .parquet instead.")
    # Temporary files hold users' text, so they stay in the private scratch folder.
    workbook = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True})
    sheet = workbook.add_worksheet()
    wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
    top, bold = workbook.add_format({"valign": "top"}), workbook.add_format({"bold": True})
    day = workbook.add_format({"num_format": "yyyy-mm-dd", "valign": "top"})
    moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss", "valign": "top"})
    for position, (name, values) in enumerate(columns.items()):
        longest = max((len(cell_text(value)) for value in values[:200]), default=0)
        sheet.set_column(position, position, min(80, max(longest, len(name)) + 3))
        sheet.write_string(0, position, name, bold)
    for row, values in enumerate(zip(*columns.values(), strict=True), start=1):
        for position, value in enumerate(values):
            if isinstance(value, bool):
                sheet.write_boolean(row, position, value, top)
            elif isinstance(value, int | float) and abs(value) < _XLSX_EXACT_INTEGERS:
                sheet.write_number(row, position, value, top)
            elif isinstance(value, datetime.date):
                sheet.write_datetime(
                    row, position, value, moment if isinstance(value, datetime.datetime) else day
                )
            elif text := cell_text(value):
                if len(text) > _XLSX_CELL_CHARACTERS:
                    raise InputError(
                        f"{path.name}, row {row + 1}: {len(text):,} characters do not fit in an Excel cell "
                        f"({_XLSX_CELL_CHARACTERS:,}). Write .csv, .jsonl or .parquet instead."
                    )
                sheet.write_string(row, position, _valid_unicode(text), wrapped)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, height, max(len(columns) - 1, 0))
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _valid_unicode(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no other format can."""
    return text.encode("utf-8", "backslashreplace").decode()


def _write_parquet(columns: Columns, path: Path) -> None:
    import polars

    def series(name: str, values: Sequence[Any]) -> polars.Series:
        values = [value if value == value else None for value in values]
        try:
            typed = polars.Series(name, values)
            if typed.to_list() == values:
                return typed
        except (TypeError, ValueError, OverflowError, polars.exceptions.PolarsError):
            pass
        # Mixed types have no Parquet column but text.
        return polars.Series(name, [None if v is None else _valid_unicode(cell_text(v)) for v in values])

    try:
        polars.DataFrame([series(name, values) for name, values in columns.items()]).write_parquet(path)
    except polars.exceptions.PolarsError as error:
        raise OSError(str(error)) from error
