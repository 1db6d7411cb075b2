"""Write a suite out: its parts, to edit and pass back, and its prompts, to answer elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from lexsmith.auditing.answer_files import question_columns
from lexsmith.auditing.questions import answer_text
from lexsmith.auditing.suite import SPLITS, Suite
from lexsmith.core.atomic import check_output, writing
from lexsmith.tables.table import Columns
from lexsmith.tables.writers import write_table


def export_suite(
    suite: Suite, axes: Sequence[str], folder: Path, overwrite: bool, inputs: Sequence[Path]
) -> list[Path]:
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
    paths = [folder / name for name in ("prompt.txt", *tables)]
    for path in paths:
        check_output(path, overwrite, inputs)
    with writing(paths[0], overwrite) as scratch:
        scratch.write_text(suite.template.text + "\n", encoding="utf-8")
    for name, columns in tables.items():
        write_table(columns, folder / name, overwrite)
    return paths
