"""For callers that do not hold a `Destination` yet."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from lexsmith.core.files import Destination


def check_output(path: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    Destination(path, overwrite).check(inputs)


def writing(path: Path, overwrite: bool = False) -> AbstractContextManager[Path]:
    return Destination(path, overwrite).writing()
