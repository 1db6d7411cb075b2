"""Read CSV, TSV, XLSX, JSON, JSON Lines, Parquet and plain text as tables."""

import os
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from lexsmith.core.decoding import TextFile
from lexsmith.core.errors import InputError
from lexsmith.core.files import Source
from lexsmith.tables.formats.frames import open_in_memory
from lexsmith.tables.formats.json_records import open_json
from lexsmith.tables.formats.separated import open_separated
from lexsmith.tables.formats.workbooks import open_workbook
from lexsmith.tables.table import Table
from lexsmith.tables.table_file import NumberedRows, TableFile, check_fits_in_memory


class EmptyTableError(InputError):
    """A table has a header, but no rows."""


class Frame(Protocol):
    """A data frame of pandas, polars or Arrow, or a Hugging Face dataset."""

    @property
    def shape(self) -> Any: ...


TableLike: TypeAlias = str | os.PathLike[str] | Source | Table | TableFile | Frame | Iterable[Any]
"""A file, a data frame, a list of dicts or a dict of lists."""

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet", ".txt")

_LONGEST_FIRST_LINE = 1024**2


def table_source(table: TableLike, encoding: str | None = None) -> TableLike:
    """What a public function passes on: a path becomes a `Source`, and anything else stays as it is."""
    return Source(Path(table), encoding) if isinstance(table, str | os.PathLike) else table


def files_among(*tables: TableLike | None) -> list[Path]:
    """The inputs that an output must not replace."""
    sources = (table_source(table) for table in tables if table is not None)
    return [source.path for source in sources if isinstance(source, Source)]


def read_table(table: TableLike, *, wanted: Sequence[str] = ("text",), name: str = "data") -> Table:
    """Read a whole table.

    `wanted` names columns that it should have, by which the header row is recognised; the first is the text.
    `name` stands in messages for a table that is not a file.
    """
    if isinstance(table, Table):
        return table
    for path in filter(Path.is_file, files_among(table)):
        check_fits_in_memory(path, path.stat().st_size)
    return open_table(table, wanted=wanted, name=name).whole()


def open_table(table: TableLike, *, wanted: Sequence[str] = ("text",), name: str = "data") -> TableFile:
    """The same, to be read in parts. A fault anywhere in a text file is found now, before any work."""
    source = table_source(table)
    if isinstance(source, TableFile):
        return source
    if isinstance(source, Table):
        return TableFile(source.name, list(source.columns), len(source.rows), source.numbered_rows)
    if not isinstance(source, Source):
        if not (opened := open_in_memory(name, source, wanted[0])).height:
            raise EmptyTableError(f"{name}: there are no rows.")
        return opened
    path = source.path
    if not path.is_file():
        raise InputError(f"{path}: {'a folder, not a table' if path.is_dir() else 'no such file'}.")
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{path}: not a table format that lexsmith reads. Use {', '.join(TABLE_SUFFIXES)}.")
    if not (size := path.stat().st_size):
        raise InputError(f"{path}: the file is empty.")
    opened = _opened(source, wanted)
    if not opened.height:
        raise EmptyTableError(f"{path}: the file has no rows of data.")
    return opened.in_parts_for(size)


def _opened(source: Source, wanted: Sequence[str]) -> TableFile:
    path, suffix = source.path, source.path.suffix.lower()
    if suffix == ".xlsx":
        return open_workbook(path, wanted)
    if suffix == ".parquet":
        from lexsmith.tables.formats.parquet import open_parquet

        return open_parquet(path)
    if not _has_lines(path):
        check_fits_in_memory(path, path.stat().st_size)
    lines = TextFile(path, source.encoding)
    if not any(line.strip() for line in lines):
        raise InputError(f"{path}: the file is empty.")
    if suffix == ".txt":
        return _open_lines(lines, wanted[0])
    return open_separated(lines, wanted) if suffix in (".csv", ".tsv") else open_json(lines, wanted)


def _has_lines(path: Path) -> bool:
    """A file that is all one line cannot be read in parts."""
    with path.open("rb") as file:
        return len(file.readline(_LONGEST_FIRST_LINE)) < _LONGEST_FIRST_LINE


def _open_lines(lines: TextFile, column: str) -> TableFile:
    """Empty lines are rows too, except at the end."""
    height = max(number for number, line in enumerate(lines, start=1) if line.strip())

    def rows() -> NumberedRows:
        return enumerate(([line.rstrip("\r\n")] for line in islice(lines, height)), start=1)

    return TableFile(str(lines.path), [column], height, rows)
