"""A file to read and a place to write, each with what the user said about it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from lexsmith.core.atomic import check_output, writing
from lexsmith.core.decoding import decode
from lexsmith.core.errors import InputError


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str | None = None
    """None: it is detected."""

    def __str__(self) -> str:
        return str(self.path)

    def text(self) -> str:
        """The whole of a text file."""
        if not self.path.is_file():
            raise InputError(f"{self}: {'a folder, not a file' if self.path.is_dir() else 'no such file'}.")
        return decode(self.path.read_bytes(), str(self), self.encoding)


@dataclass(frozen=True)
class Destination:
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
        check_output(self.path, self.overwrite, (Path(str(each)) for each in inputs))

    def writing(self) -> AbstractContextManager[Path]:
        """Yield a scratch path for a file or a folder, and move it into place if the block succeeds."""
        return writing(self.path, self.overwrite)
