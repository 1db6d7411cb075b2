"""What is to be predicted, and the rows it is learnt from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

Origin = Literal["labelled", "generated", "substituted", "pseudo-labelled"]


@dataclass(frozen=True)
class Head:
    """One label column."""

    name: str
    labels: tuple[str, ...]
    multi_label: bool = False
    positive: str | None = None
    descriptions: Mapping[str, str] = field(default_factory=dict)
    background: str | None = None
    """The label that means "nothing of note", if there is one. In a long text, the others outweigh it."""


@dataclass(frozen=True)
class Task:
    heads: tuple[Head, ...]

    @property
    def width(self) -> int:
        """The number of labels of all heads together."""
        return sum(len(head.labels) for head in self.heads)

    def spans(self) -> Iterator[tuple[Head, slice]]:
        """Each head with its columns, in arrays that hold all heads side by side."""
        start = 0
        for head in self.heads:
            yield head, slice(start, start + len(head.labels))
            start += len(head.labels)


@dataclass(frozen=True, slots=True)
class Example:
    """A text with its labels by head. A head that is absent from `labels` is unknown, not empty."""

    text: str
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    group: str | None = None
    origin: Origin = "labelled"
    row: int = 0
    """The row number that the user sees in the source file."""
    parents: tuple[str, ...] = ()
    """The `text_id` of each labelled row that this one was made from. It stays on their side of a split."""
    method: str | None = None
    """The augmenter that made it."""
