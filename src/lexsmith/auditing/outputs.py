"""The files that an audit writes. The extension picks what goes in; a name without one is a folder of all."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from lexsmith.auditing.report import Report
from lexsmith.core.atomic import check_output, writing
from lexsmith.core.errors import InputError
from lexsmith.tables.table import Columns
from lexsmith.tables.writers import OUTPUT_SUFFIXES, write_table

_IN_FOLDER = ("report.html", "report.json", "answers.csv")


def plan_outputs(out: Sequence[Path], overwrite: bool, inputs: Sequence[Path]) -> list[Path]:
    """The files to write, checked before the work starts."""
    files = []
    for path in out:
        files += [path / name for name in _IN_FOLDER] if path.is_dir() or not path.suffix else [path]
    for file in files:
        if file.suffix.lower() not in (".html", *OUTPUT_SUFFIXES):
            raise InputError(
                f"{file}: the extension picks the format. Use .html, .json, or for the answers "
                ".csv, .tsv, .xlsx, .jsonl or .parquet."
            )
        check_output(file, overwrite, inputs)
    return list({file.resolve(): file for file in files}.values())


def write_outputs(
    files: Sequence[Path], result: Report, answers: Callable[[], Columns], overwrite: bool
) -> None:
    for file in files:
        if file.suffix.lower() == ".html":
            from lexsmith.auditing.page import audit_page

            text = audit_page(result.get("models", [result]))
        elif file.suffix.lower() == ".json":
            text = json.dumps(result, ensure_ascii=False, indent=2, allow_nan=False) + "\n"
        else:
            write_table(answers(), file, overwrite)
            continue
        with writing(file, overwrite) as scratch:
            scratch.write_text(text, encoding="utf-8", errors="backslashreplace")
