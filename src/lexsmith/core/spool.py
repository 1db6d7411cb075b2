"""Collections that are not held in memory."""

import os
import pickle
import tempfile
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_BYTES_IN_MEMORY = 4 * 1024**2


class Spool(Sequence[T]):
    """Past a few megabytes, the items wait in a private file without a name, which goes with the spool."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (closed by the next line)
        weakref.finalize(self, self._file.close)
        self._starts = array("q")
        self.extend(items)

    def extend(self, items: Iterable[T]) -> None:
        for item in items:
            self._starts.append(self._file.seek(0, os.SEEK_END))
            self._file.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        self._file.seek(self._starts[index])
        return pickle.load(self._file)


@dataclass(frozen=True)
class Mapped(Sequence[T]):
    """Each result is made when it is asked for."""

    function: Callable[[Any], T]
    items: Sequence[Any]

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: Any) -> Any:
        found = self.items[index]
        return list(map(self.function, found)) if isinstance(index, slice) else self.function(found)

    def __iter__(self) -> Iterator[T]:
        return map(self.function, self.items)


def mapped(function: Callable[[Any], T], items: Sequence[Any]) -> Sequence[T]:
    """A list of the results; but of a spool's items, each result is made when it is asked for."""
    return Mapped(function, items) if isinstance(items, Spool | Mapped) else list(map(function, items))


@dataclass(frozen=True, slots=True)
class StoredText:
    """Stands for a text that is fetched whenever `str` asks for it."""

    texts: Sequence[str]
    index: int

    def __str__(self) -> str:
        return self.texts[self.index]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot read this one's spool."""
        return str, (str(self),)


def text_handles(texts: Sequence[str]) -> Sequence[str | StoredText]:
    """What to hold on to, so that texts which are not in memory stay out of it."""
    return texts if isinstance(texts, list) else [StoredText(texts, index) for index in range(len(texts))]


@dataclass(frozen=True)
class Lazy(Generic[T]):
    """Items that are made afresh for each pass over them."""

    make: Callable[[], Iterable[T]]

    def __iter__(self) -> Iterator[T]:
        return iter(self.make())
