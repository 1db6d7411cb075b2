"""The folder of Parquet parts. Each appears whole or not at all, under a name that stands for its inputs."""

import json
import re
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

import polars

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.tables.formats.parquet import Schema, frame_of
from lexsmith.tables.table import Columns

_PART = re.compile(r"part-\d{7}-[0-9a-f]{12}\.parquet")
_UNREAD = "lexsmith.unread"


def part_name(number: int, stamp: str) -> str:
    return f"part-{number:07}-{stamp}.parquet"


def finished_parts(folder: Path, wanted: Collection[str], overwrite: bool) -> set[str]:
    """Those of `wanted` that are there already. Any other part is removed, but only with `overwrite`."""
    Destination(folder, overwrite=True).check()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and --ray writes a folder of parts. Choose another --out.")
    names = {path.name for path in folder.iterdir() if path.name[0] not in "._"} if folder.exists() else set()
    if foreign := sorted(name for name in names if not _PART.fullmatch(name)):
        raise InputError(f"{folder} holds {foreign[0]}, which is not a part. Choose an empty --out.")
    if (stale := names.difference(wanted)) and not overwrite:
        raise InputError(
            f"{folder}: {len(stale):,} of its parts were made from other files or with other options. "
            "Pass --overwrite to replace those, or choose another --out."
        )
    for name in stale:
        (folder / name).unlink()
    return names - stale


def write_part(columns: Columns, schema: Schema, failures: Sequence[str], path: Path) -> None:
    # A part that is made again, after its worker was lost, replaces its equal.
    with Destination(path, overwrite=True).writing() as scratch:
        frame_of(columns, schema).write_parquet(scratch, metadata={_UNREAD: json.dumps(failures)})


def note_attempt(path: Path) -> int:
    """How often work on this part has begun, this time included."""
    (folder := path.with_name(f".lexsmith-{path.stem}")).mkdir(exist_ok=True)
    attempt = len(list(folder.iterdir())) + 1
    (folder / str(attempt)).touch()
    return attempt


def remove_leftovers(folder: Path) -> None:
    """The notes of attempts, and what a worker that was lost had begun to write."""
    for scratch in folder.glob(".lexsmith-*"):
        shutil.rmtree(scratch, ignore_errors=True)


def failures_in(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            return json.loads(polars.read_parquet_metadata(file)[_UNREAD])
    except (KeyError, ValueError, polars.exceptions.PolarsError) as error:
        raise InputError(f"{path} is damaged. Delete it, and run the command again.") from error
