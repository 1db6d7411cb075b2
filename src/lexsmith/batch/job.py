"""What a job must offer to run on a cluster."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from lexsmith.core.errors import InputError, require_extra
from lexsmith.tables.table import Columns

_DOCUMENTS_PER_PART = 256
_FEWEST_PARTS = 16


class Job(Protocol):
    """It is copied to each worker, and opens its model there on first use."""

    def results(self, piece: Any, failures: list[str]) -> Columns:
        """The rows of one part. Adds a line to `failures` for each document that cannot be read."""


@dataclass(frozen=True)
class Source:
    """Input files, and how to cut them into pieces. Each piece gives one part."""

    files: Sequence[Path]
    pieces: Callable[[], Iterable[Any]]
    count: int = 1


def document_sources(documents: Sequence[Path]) -> list[Source]:
    """Each piece is a list of paths."""
    size = max(1, min(_DOCUMENTS_PER_PART, len(documents) // _FEWEST_PARTS))
    groups = (documents[start : start + size] for start in range(0, len(documents), size))
    return [Source(group, partial(list, [group])) for group in groups]


def stamp(files: Iterable[Path], *settings: object) -> str:
    """Changes when one of the files or settings does."""
    digest = hashlib.sha256(ascii(settings).encode())
    for file in files:
        digest.update(ascii((str(file), _version(file))).encode())
    return digest.hexdigest()[:12]


def _version(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def parts_folder(out: str | Path | None) -> Path:
    """Checks what a run on Ray needs, before any work."""
    require_extra("cluster", ("ray", "pyarrow", "pandas"), "--ray")
    if out is None:
        raise InputError("--ray writes a folder of Parquet parts. Name it with --out.")
    return Path(out)
