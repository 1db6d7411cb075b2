"""Write columns as CSV, TSV, XLSX, JSON, JSON Lines or Parquet. Users' text stays text."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.tables.formats.json_records import write_json
from lexsmith.tables.formats.separated import write_separated
from lexsmith.tables.formats.workbooks import write_workbook
from lexsmith.tables.table import Columns

OUTPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")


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
    suffix = out.path.suffix.lower()
    with out.writing() as scratch:
        if suffix == ".xlsx":
            write_workbook({"Sheet1": parts}, scratch)
        elif suffix == ".parquet":
            from lexsmith.tables.formats.parquet import write_parquet

            write_parquet(parts, scratch)
        elif suffix in (".csv", ".tsv"):
            write_separated(parts, scratch, "," if suffix == ".csv" else "\t")
        else:
            write_json(parts, scratch, as_lines=suffix == ".jsonl")
