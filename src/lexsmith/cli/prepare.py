"""`lexsmith prepare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lexsmith.cli.options import (
    AsJson,
    Encoding,
    GroupColumn,
    LabelColumns,
    Overwrite,
    Seed,
    TextColumn,
    print_json,
)
from lexsmith.core.printable import printable


def prepare(
    data: Annotated[Path, typer.Argument(help="Labelled rows, such as CAIL2018 or TWLJP records.")],
    out: Annotated[Path, Option(help="The folder for train.jsonl, dev.jsonl and test.jsonl.")],
    text: TextColumn = "text",
    label: LabelColumns = None,
    group: GroupColumn = None,
    min_count: Annotated[int, Option(min=1, help="Drop the rows of labels with fewer rows.")] = 30,
    mask: Annotated[
        bool, Option("--mask", help="Hide the names of the charges or labels in the texts.")
    ] = False,
    seed: Seed = 0,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Drop rare labels, and split rows 80/10/10."""
    options = dict(locals())
    from lexsmith.tables.prepare import prepare

    del options["as_json"]
    done = prepare(**{name: value for name, value in options.items() if value is not None})
    if as_json:
        print_json(asdict(done))
        return
    files = ", ".join(f"{part} {rows:,}" for part, rows in done.rows.items())
    print(f"{done.rows_read:,} rows read. Kept: {files}; {done.mean_characters:,.0f} characters on average.")
    print("Dropped: " + ", ".join(f"{cause} {rows:,}" for cause, rows in done.rows_dropped.items()))
    for name, head in done.heads.items():
        dropped = ", ".join(f"{label} ({rows})" for label, rows in head.dropped_labels.items()) or "none"
        print(
            printable(
                f"{name}: {head.labels} labels, {head.labels_per_row:.2f} a row. Labels dropped: {dropped}"
            )
        )
    if done.naming_own_label:
        remedy = "The names are masked." if mask else "Pass --mask to hide the names."
        print(f"{done.naming_own_label:,} texts name their own label. {remedy}")
