"""A run whose output is a folder of Parquet parts, so that many machines can write it and a rerun can resume.

Each part appears whole or not at all, under a name that stands for its inputs.
"""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from pathlib import Path
from typing import Any

from lexsmith.batch.mapping import Job, map_inputs
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.core.progress import log
from lexsmith.core.scratch import sweep
from lexsmith.tables.table_file import TableFile

_PART = re.compile(r"part-\d{7}-[0-9a-f]{12}\.parquet")
_UNREAD = "lexsmith.unread"
_DOCUMENTS_PER_PART = 256
_FEWEST_PARTS = 16


def parts_folder(out: Destination | None) -> Destination:
    """Check the output of a run with `--ray`, before any work."""
    if out is None:
        raise InputError("--ray writes a folder of Parquet parts. Name it with --out.")
    Destination(out.path, overwrite=True).check()
    sweep(out.path)
    if out.path.exists() and not out.path.is_dir():
        raise InputError(f"{out} is a file, and --ray writes a folder of parts. Choose another --out.")
    return out


def map_to_parts(
    job: Job[Any, Mapping[str, Any]],
    inputs: Sequence[Source | TableFile],
    out: Destination | None,
    *,
    schema: Mapping[str, Any],
    settings: str,
    ray: str,
    parallel: bool = True,
) -> list[str]:
    """Write the parts that `out` lacks, and return a line for each input that could not be done.

    `job` gives the rows for one document, or for one part of a table. `schema` has a polars type for each
    column. `settings` changes whenever the job would give other results.
    """
    out, numbers, groups = parts_folder(out), count(), list(_groups(inputs))
    names = [
        [f"part-{next(numbers):07}-{stamp}.parquet" for _ in range(_part_count(group))]
        for group, stamp in ((group, _stamp(group, settings, schema)) for group in groups)
    ]
    wanted = [name for own in names for name in own]
    finished = _finished_parts(out, set(wanted))
    if finished:
        log.info("%s of %s parts are finished already.", f"{len(finished):,}", f"{len(wanted):,}")
    parts = (
        _Part(name, items)
        for group, own in zip(groups, names, strict=True)
        if not finished.issuperset(own)
        for name, items in zip(own, _pieces(group), strict=True)
        if name not in finished
    )
    lost: list[str] = []
    if left := len(wanted) - len(finished):
        out.path.mkdir(parents=True, exist_ok=True)
        writer = _PartWriter(job, schema, out.path.resolve())
        finished.update(
            map_inputs(writer, parts, lost, activity="Parts", total=left, parallel=parallel, ray=ray)
        )
    if not all((out.path / name).is_file() for name in finished):
        raise InputError(f"{out}: the workers' parts are not here. Choose an --out that all machines share.")
    return [line for name in wanted if name in finished for line in _failures_in(out.path / name)] + lost


@dataclass(frozen=True)
class _Part:
    name: str
    items: Sequence[Any]

    def __str__(self) -> str:
        others = len(self.items) - 1
        return f"{self.items[0]}" + (f" and the {others} files after it" if others else "")


@dataclass(frozen=True)
class _PartWriter:
    job: Job[Any, Mapping[str, Any]]
    schema: Mapping[str, Any]
    folder: Path

    def __call__(self, part: _Part, _: list[str]) -> Iterator[str]:
        from lexsmith.tables.formats.parquet import frame_of

        failures: list[str] = []
        rows = [row for item in part.items for row in self.job(item, failures)]
        frame = frame_of({name: [row[name] for row in rows] for name in self.schema}, self.schema)
        # A part that is made again, after its worker was lost, replaces its equal.
        with Destination(self.folder / part.name, overwrite=True).writing() as scratch:
            frame.write_parquet(scratch, metadata={_UNREAD: json.dumps(failures)})
        yield part.name


def _groups(inputs: Sequence[Source | TableFile]) -> Iterator[TableFile | Sequence[Source]]:
    """Each table by itself, and documents in groups that make one part each."""
    for are_tables, run in groupby(inputs, key=lambda each: isinstance(each, TableFile)):
        items: list[Any] = list(run)
        size = max(1, min(_DOCUMENTS_PER_PART, len(items) // _FEWEST_PARTS))
        yield from items if are_tables else (items[i : i + size] for i in range(0, len(items), size))


def _part_count(group: TableFile | Sequence[Source]) -> int:
    return group.part_count if isinstance(group, TableFile) else 1


def _pieces(group: TableFile | Sequence[Source]) -> Iterable[Sequence[Any]]:
    return ([table] for table in group.parts()) if isinstance(group, TableFile) else [group]


def _stamp(group: TableFile | Sequence[Source], *settings: object) -> str:
    """Changes when one of the files or settings does."""
    digest = hashlib.sha256(ascii(settings).encode())
    for file in [Path(group.name)] if isinstance(group, TableFile) else (source.path for source in group):
        status = file.stat() if file.exists() else None
        digest.update(ascii((str(file), status and (status.st_size, status.st_mtime_ns))).encode())
    return digest.hexdigest()[:12]


def _finished_parts(out: Destination, wanted: Collection[str]) -> set[str]:
    """Those of `wanted` that are there already. Any other part is removed, but only with `overwrite`."""
    names = {path.name for path in out.path.glob("[!._]*")}
    if foreign := sorted(name for name in names if not _PART.fullmatch(name)):
        raise InputError(f"{out} holds {foreign[0]}, which is not a part. Choose an empty --out.")
    if (stale := names.difference(wanted)) and not out.overwrite:
        raise InputError(
            f"{out}: {len(stale):,} of its parts were made from other files or with other options. "
            "Pass --overwrite to replace those, or choose another --out."
        )
    for name in stale:
        (out.path / name).unlink()
    return names - stale


def _failures_in(path: Path) -> list[str]:
    import polars

    try:
        with path.open("rb") as file:
            return json.loads(polars.read_parquet_metadata(file)[_UNREAD])
    except (KeyError, ValueError, polars.exceptions.PolarsError) as error:
        raise InputError(f"{path} is damaged. Delete it, and run the command again.") from error
