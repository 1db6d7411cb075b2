"""`lexsmith extract`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lexsmith.cli.options import Encoding, Overwrite
from lexsmith.core.errors import UnreadFilesError
from lexsmith.core.progress import log
from lexsmith.core.results import counted


def extract(
    indictments: Annotated[
        list[Path],
        typer.Argument(metavar="INDICTMENT...", help="Text, DOCX, PDF, HTML or Markdown files, or folders."),
    ],
    out: Annotated[
        Path | None, Option(help="Records (.jsonl, .json) or a flat table (.csv, .tsv, .xlsx, .parquet).")
    ] = None,
    general_articles: Annotated[
        bool, Option("--general-articles", help="Keep articles 1 to 99 of the Criminal Code.")
    ] = False,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Turn Taiwanese indictments into records of facts, charge and articles."""
    from lexsmith.indictments.extract import extract
    from lexsmith.tables.formats.json_records import json_line

    unread = None
    try:
        records = extract(
            indictments, out, general_articles=general_articles, encoding=encoding, overwrite=overwrite
        )
    except UnreadFilesError as error:
        records, unread = error.result, error
    if out is None:
        sys.stdout.writelines(json_line(record) + "\n" for record in records)
    elif records:
        log.info("Wrote %s to %s", counted(len(records), "record"), out)
    if unread:
        raise unread
