"""A contract or an opinion, read into sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from lexsmith.core.results import Result, counted

ParagraphKind = Literal["text", "heading", "cell", "footnote"]

_START = attrgetter("start")


@dataclass(frozen=True)
class Sentence:
    """`text` is exactly `Document.text[start:end]`. The clause number before it is no part of it."""

    text: str
    start: int
    end: int
    plain: str
    """The text on one line, without the page numbers and footers that interrupt it."""
    clause: str | None = None
    """The displayed number, with those of the clauses it stands under: `Article III`, `9.1(a)(i)`."""
    heading: str | None = None
    page: int | None = None
    is_heading: bool = False
    lead_in: str | None = None
    """For a list item, the words that introduce it: `Supplier shall not:`."""
    is_lead_in: bool = False
    """The items that follow carry this sentence as their lead-in."""

    @property
    def with_lead_in(self) -> str:
        """What a classifier should read."""
        return f"{self.lead_in} {self.plain}" if self.lead_in else self.plain


@dataclass(frozen=True)
class Paragraph:
    """A span of `Document.text` to display as one block, clause number included. No sentence leaves it."""

    start: int
    end: int
    kind: ParagraphKind = "text"
    depth: int = 0
    """How many clauses it stands under."""
    page: int | None = None
    cell: tuple[int, int] | None = None
    """In a table: the row, counted through the whole document, and the column."""
    called_at: int | None = None
    """For a note in a Word file: the start of the paragraph that calls it."""


@dataclass(frozen=True)
class Document(Result):
    """Its data frame has a row for each sentence."""

    file: str
    text: str
    sentences: tuple[Sentence, ...]
    paragraphs: tuple[Paragraph, ...]
    notices: tuple[str, ...] = ()
    """What the user should know about the reading, such as that tracked changes were accepted."""
    unread_pages: tuple[int, ...] = ()
    """Pages that could not be read, in whole or in part. `unread` says why."""
    unread: tuple[str, ...] = ()
    """A message for each part that could not be read. If there is one, a result is incomplete."""
    ocr_pages: tuple[int, ...] = ()
    """Pages whose words were recognised from a picture, and so may hold mistakes."""

    def positions_in(self, start: int, end: int) -> range:
        """Of the sentences that begin within these offsets."""
        return range(*(bisect_left(self.sentences, offset, key=_START) for offset in (start, end)))

    def position_at(self, offset: int) -> int:
        """Of the last sentence that begins at or before the offset, or else of the first."""
        return max(bisect_right(self.sentences, offset, key=_START) - 1, 0)

    def _headline(self) -> str:
        return f"{self.file}, {counted(len(self.sentences), 'sentence')}"

    def _rows(self) -> Iterator[dict[str, Any]]:
        return map(vars, self.sentences)
