"""A file to read and a place to write, each with what the user said about it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from lexsmith.core.atomic import check_output, writing


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str | None = None
    """None: it is detected."""


@dataclass(frozen=True)
class Destination:
    path: Path
    overwrite: bool = False

    def check(self, inputs: Iterable[Path] = ()) -> None:
        """Refuse it before the work starts, rather than after."""
        check_output(self.path, self.overwrite, inputs)

    def writing(self) -> AbstractContextManager[Path]:
        """Yield a scratch path for a file or a folder, and move it into place if the block succeeds."""
        return writing(self.path, self.overwrite)
