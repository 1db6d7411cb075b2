"""The results of many documents, in memory or waiting in a temporary file."""

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, TypeVar

from lexsmith.core.errors import InputError

R = TypeVar("R")

_BYTES_IN_MEMORY = 4 * 1024**2


def gathered(results: Iterable[R], failures: Sequence[str], low_memory: bool = False) -> Sequence[R]:
    """`failures` fills as `results` are made. If no document could be done, it becomes the error."""
    kept: Sequence[R] = _OnDisk(results) if low_memory else list(results)
    if not kept:
        raise InputError(" ".join(failures) or "No document was given. Name a file or a folder.")
    return kept


def viewed(view: Callable[[Any], R], results: Sequence[Any]) -> Sequence[R]:
    """`view` of each result. Results that wait in a file stay there."""
    if not isinstance(results, _OnDisk):
        return list(map(view, results))
    other = copy(results)
    other.view = lambda stored: view(results.view(stored))
    return other


class _OnDisk(Sequence[R]):
    """The file is private and has no name."""

    def __init__(self, results: Iterable[R]) -> None:
        self.view: Callable[[Any], R] = lambda stored: stored
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (closed by the next line)
        weakref.finalize(self, self._file.close)
        self._starts = array("q")
        for result in results:
            self._starts.append(self._file.tell())
            self._file.write(pickle.dumps(result, pickle.HIGHEST_PROTOCOL))

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        self._file.seek(self._starts[index])
        return self.view(pickle.load(self._file))
