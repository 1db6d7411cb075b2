"""Outputs appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lexsmith.core.errors import InputError, first_line


def check_output(path: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse a destination before the work starts, rather than after."""
    if path.exists():
        for source in inputs:
            if source.resolve().is_relative_to(path.resolve()):
                raise InputError(
                    f"{path}: writing here would replace the input {source}. Choose another --out."
                )
        if not overwrite:
            raise InputError(
                f"{path} already exists. Pass --overwrite to replace it, or choose another --out."
            )
    ancestor = next(folder for folder in path.absolute().parents if folder.exists())
    try:
        Path(tempfile.mkdtemp(prefix=".lexsmith-", dir=ancestor)).rmdir()
    except OSError as error:
        raise InputError(f"{path}: cannot write in {ancestor} ({error.strerror}).") from error


@contextmanager
def writing(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path for a file or a folder, and move it to `path` if the block succeeds."""
    check_output(path, overwrite)
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".lexsmith-", dir=target.parent))
        try:
            yield scratch / target.name
            check_output(path, overwrite)
            _move(scratch / target.name, target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        reason = error.strerror or first_line(error)
        raise InputError(f"{path}: could not be written ({reason}). Nothing was changed.") from error


def _move(new: Path, target: Path) -> None:
    if not (new.is_dir() and target.is_dir()):
        new.replace(target)
        return
    # A folder cannot be renamed over another, so the old one steps aside, and returns on failure.
    old = new.with_name(new.name + ".old")
    try:
        target.rename(old)
        new.rename(target)
    finally:
        if not target.exists():
            old.rename(target)
