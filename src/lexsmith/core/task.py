"""What is to be predicted, and the rows it is learnt from."""

from collections.abc import Mapping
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


@dataclass(frozen=True)
class Task:
    heads: tuple[Head, ...]


@dataclass(frozen=True)
class Example:
    """A text with its labels by head. A head that is absent from `labels` is unknown, not empty."""

    text: str
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    group: str | None = None
    origin: Origin = "labelled"
    row: int = 0
    """The row number that the user sees in the source file."""
