"""A file to read and a place to write, each with what the user said about it."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lexsmith.core.decoding import decode
from lexsmith.core.errors import InputError, first_line
from lexsmith.core.scratch import NEW, OLD, scratch_folder, sweep


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str | None = None
    """None: it is detected."""

    @classmethod
    def of(cls, path: str | Path | None, encoding: str | None) -> "Source | None":
        """From the arguments of a public function."""
        return cls(Path(path), encoding) if path else None

    def __str__(self) -> str:
        return str(self.path)

    def text(self) -> str:
        """The whole of a text file."""
        if not self.path.is_file():
            raise InputError(f"{self}: {'a folder, not a file' if self.path.is_dir() else 'no such file'}.")
        return decode(self.path.read_bytes(), str(self), self.encoding)


@dataclass(frozen=True)
class Destination:
    """An output, which appears whole or not at all."""

    path: Path
    overwrite: bool = False

    @classmethod
    def of(cls, out: str | Path | None, overwrite: bool) -> "Destination | None":
        """From the arguments of a public function."""
        return None if out is None else cls(Path(out), overwrite)

    def __str__(self) -> str:
        return str(self.path)

    def check(self, inputs: Iterable[Source | Path] = ()) -> None:
        """Refuse it before the work starts, rather than after."""
        ancestor = next(folder for folder in self.path.absolute().parents if folder.exists())
        sweep(ancestor)
        if self.path.exists():
            target = self.path.resolve()
            for source in inputs:
                if Path(str(source)).resolve().is_relative_to(target):
                    raise InputError(
                        f"{self}: writing here would replace the input {source}. Choose another --out."
                    )
        self._refuse_if_taken()
        try:
            tempfile.TemporaryFile(dir=ancestor).close()
        except OSError as error:
            raise InputError(f"{self}: cannot write in {ancestor} ({error.strerror}).") from error

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch path for a file or a folder, and move it into place if the block succeeds."""
        self._refuse_if_taken()
        target = self.path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with scratch_folder(target.parent) as scratch:
                new = scratch / NEW / target.name
                yield new
                self._refuse_if_taken()
                # A folder cannot be renamed over another, so the old one steps aside.
                if new.is_dir() and target.is_dir():
                    (scratch / OLD).mkdir()
                    target.rename(scratch / OLD / target.name)
                new.replace(target)
        except OSError as error:
            reason = error.strerror or first_line(error)
            raise InputError(f"{self}: could not be written ({reason}). Nothing was changed.") from error

    def _refuse_if_taken(self) -> None:
        if self.path.exists() and not self.overwrite:
            raise InputError(
                f"{self} already exists. Pass --overwrite to replace it, or choose another --out."
            )
