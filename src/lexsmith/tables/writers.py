"""Write columns as CSV, TSV, XLSX, JSON, JSON Lines or Parquet. Users' text stays text."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.tables.formats.json_records import json_lines, write_json_array
from lexsmith.tables.formats.separated import separated_header, separated_lines
from lexsmith.tables.formats.workbooks import write_workbook
from lexsmith.tables.table import Columns

OUTPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")
LINE_SUFFIXES = (".csv", ".tsv", ".jsonl")

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def check_table_output(out: Destination, inputs: Iterable[Source | Path] = ()) -> None:
    if out.path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise InputError(f"{out}: the extension picks the format. Use {', '.join(OUTPUT_SUFFIXES)}.")
    out.check(inputs)


def write_table(columns: Columns, out: Destination) -> None:
    write_parts([columns], out)


def write_sheets(sheets: Mapping[str, Iterable[Columns]], out: Destination) -> None:
    """An XLSX file with a sheet of each name, made from its parts."""
    with out.writing() as scratch:
        write_workbook(sheets, scratch)


def write_parts(parts: Iterable[Columns], out: Destination) -> None:
    """One table from parts that have the same columns. One part at a time is in memory."""
    check_table_output(out)
    if (suffix := out.path.suffix.lower()) in LINE_SUFFIXES:
        write_lines((as_lines(part, suffix, with_header=not i) for i, part in enumerate(parts)), out)
        return
    with out.writing() as scratch:
        if suffix == ".xlsx":
            write_workbook({"Sheet1": parts}, scratch)
        elif suffix == ".parquet":
            from lexsmith.tables.formats.parquet import write_parquet

            write_parquet(parts, scratch)
        else:
            write_json_array(parts, scratch)


def as_lines(columns: Columns, suffix: str, with_header: bool = False) -> bytes:
    """A part of a file of one of the `LINE_SUFFIXES`."""
    if separator := _SEPARATORS.get(suffix):
        text = separated_header(columns, separator) if with_header else ""
        text += separated_lines(columns, separator)
    else:
        text = json_lines(columns)
    return text.encode(errors="backslashreplace")


def write_lines(parts: Iterable[bytes], out: Destination) -> None:
    with out.writing() as scratch, scratch.open("wb") as file:
        file.writelines(parts)
