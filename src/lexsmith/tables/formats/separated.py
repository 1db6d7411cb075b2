"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from lexsmith.core.decoding import TextFile
from lexsmith.core.errors import InputError
from lexsmith.core.spool import Lazy
from lexsmith.tables.formats.grids import Grid, find_header, table_under_header
from lexsmith.tables.table import Columns, cell_text
from lexsmith.tables.table_file import TableFile

# Or a quotation mark that is never closed would make one cell of the rest of a huge file.
_LONGEST_CELL = 100_000_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[+-]\d+([.,]\d+)?([eE][+-]?\d+)?")


def open_separated(lines: TextFile, wanted: Sequence[str]) -> TableFile:
    name = str(lines.path)

    def fit(separator: str) -> tuple[int, int]:
        count, _, header = find_header(_parsed(lines, separator, skipinitialspace=True), wanted)
        return count, len(header)

    separator = max("\t,;|" if name.lower().endswith(".tsv") else ",;\t|", key=fit)
    padded = any(cell.startswith(" ") for cell in find_header(_parsed(lines, separator), wanted)[2][1:])
    grid: Grid = Lazy(lambda: _parsed(lines, separator, strict=True, skipinitialspace=padded))
    if separator == "\t":
        try:
            deque(grid, maxlen=0)
        except _QuotingError:
            # Tab-separated text is often written with no quoting at all.
            grid = Lazy(lambda: _parsed(lines, separator, quoting=csv.QUOTE_NONE))
    return table_under_header(name, grid, wanted)


class _QuotingError(InputError):
    pass


def _parsed(lines: TextFile, separator: str, **dialect: Any) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_CELL)
    done = 0
    try:
        for row in csv.reader(lines, delimiter=separator, **dialect):
            done += 1
            yield row
    except csv.Error as error:
        raise _QuotingError(
            f"{lines.path}, row {done + 1}: a quotation mark is not closed, or not doubled inside a cell "
            f"({error}). Fix the row, or save the table as XLSX."
        ) from error


def write_separated(parts: Iterable[Columns], path: Path, separator: str) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.write("\ufeff")
        writer = csv.writer(file, delimiter=separator)
        for index, columns in enumerate(parts):
            if index == 0:
                writer.writerow(map(_inert, columns))
            writer.writerows(zip(*map(_inert_column, columns.values()), strict=True))


def _inert_column(values: Sequence[Any]) -> Sequence[Any]:
    """The commonest cells, plain text and probabilities, need no closer look."""
    return [
        value
        if (type(value) is str and value[:1] not in _FORMULA_STARTS)
        or (type(value) is float and 0 < value < 1)
        else _inert(value)
        for value in values
    ]


def _inert(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = cell_text(value)
    return "'" + text if text.startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(text) else text
