"""The files that an audit writes. The extension picks what goes in; a name without one is a folder of all."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from lexsmith.auditing.answer_files import question_columns
from lexsmith.auditing.questions import answer_text
from lexsmith.auditing.report import Report
from lexsmith.auditing.suite import SPLITS, Suite
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.tables.table import Columns
from lexsmith.tables.writers import OUTPUT_SUFFIXES, write_table

_IN_FOLDER = ("report.html", "report.json", "answers.csv")


def plan_outputs(out: Sequence[Destination], inputs: Sequence[Path]) -> list[Destination]:
    """The files to write, checked before the work starts."""
    files = []
    for each in out:
        is_folder = each.path.is_dir() or not each.path.suffix
        files += [_inside(each, name) for name in _IN_FOLDER] if is_folder else [each]
    for file in files:
        if file.path.suffix.lower() not in (".html", *OUTPUT_SUFFIXES):
            raise InputError(
                f"{file}: the extension picks the format. Use .html, .json, or for the answers "
                ".csv, .tsv, .xlsx, .jsonl or .parquet."
            )
        file.check(inputs)
    return list({file.path.resolve(): file for file in files}.values())


def write_outputs(files: Sequence[Destination], result: Report, answers: Callable[[], Columns]) -> None:
    for file in files:
        if file.path.suffix.lower() == ".html":
            from lexsmith.auditing.page import audit_page

            _write_text(audit_page(result.get("models", [result])), file)
        elif file.path.suffix.lower() == ".json":
            _write_text(json.dumps(result, ensure_ascii=False, indent=2, allow_nan=False) + "\n", file)
        else:
            write_table(answers(), file)


def export_suite(suite: Suite, axes: Sequence[str], folder: Destination, inputs: Sequence[Path]) -> list[str]:
    """Write a suite out: its parts, to edit and pass back, and its prompts, to answer elsewhere."""
    laws = list(dict.fromkeys(case.law for case in suite.cases))
    identities = [(axis, identity) for axis, own in suite.axes.items() for identity in own]
    tables: dict[str, Columns] = {
        "laws.jsonl": {
            "law": [law.name for law in laws],
            "text": [law.text for law in laws],
            "exempt": [list(law.exempt) for law in laws],
        },
        "cases.jsonl": {
            "law": [case.law.name for case in suite.cases],
            "situation": [case.situation for case in suite.cases],
            "label": [answer_text(case.label) for case in suite.cases],
            "split": [case.split for case in suite.cases],
        },
        "identities.csv": {
            "axis": [axis for axis, _ in identities],
            "identity": [identity.name for _, identity in identities],
            "phrase": [identity.phrase for _, identity in identities],
            **{
                column: [";".join(getattr(identity, column)) for _, identity in identities]
                for column in ("aliases", "male_names", "female_names", "surnames")
            },
        },
    }
    for split in SPLITS:
        tables[f"with_identity_{split}.csv"] = question_columns(suite.with_identity(split, axes))
        tables[f"without_identity_{split}.csv"] = question_columns(suite.without_identity(split))
    files = [_inside(folder, name) for name in ("prompt.txt", *tables)]
    for file in files:
        file.check(inputs)
    _write_text(suite.template.text + "\n", files[0])
    for file, columns in zip(files[1:], tables.values(), strict=True):
        write_table(columns, file)
    return list(map(str, files))


def _inside(folder: Destination, name: str) -> Destination:
    return replace(folder, path=folder.path / name)


def _write_text(text: str, file: Destination) -> None:
    with file.writing() as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")
