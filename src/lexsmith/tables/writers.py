"""Write columns as CSV, TSV, XLSX, JSON, JSON Lines or Parquet. Users' text stays text."""

from collections.abc import Iterable
from pathlib import Path

from lexsmith.core.atomic import check_output, writing
from lexsmith.core.errors import InputError
from lexsmith.tables.formats.json_records import write_json
from lexsmith.tables.formats.separated import write_separated
from lexsmith.tables.formats.workbooks import write_workbook
from lexsmith.tables.table import Columns

OUTPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")


def check_table_output(path: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    if path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise InputError(f"{path}: the extension picks the format. Use {', '.join(OUTPUT_SUFFIXES)}.")
    check_output(path, overwrite, inputs)


def write_table(columns: Columns, path: str | Path, overwrite: bool = False) -> None:
    write_parts([columns], path, overwrite)


def write_parts(parts: Iterable[Columns], path: str | Path, overwrite: bool = False) -> None:
    """One table from parts that have the same columns. One part at a time is in memory."""
    path = Path(path)
    check_table_output(path, overwrite)
    suffix = path.suffix.lower()
    with writing(path, overwrite) as scratch:
        if suffix == ".xlsx":
            write_workbook(parts, scratch)
        elif suffix == ".parquet":
            from lexsmith.tables.formats.parquet import write_parquet

            write_parquet(parts, scratch)
        elif suffix in (".csv", ".tsv"):
            write_separated(parts, scratch, "," if suffix == ".csv" else "\t")
        else:
            write_json(parts, scratch, as_lines=suffix == ".jsonl")
