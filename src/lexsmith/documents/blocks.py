"""What every format's reader hands over: paragraphs in reading order."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from lexsmith.core.document import ParagraphKind

ERASED = "\0"
"""Stands for a character that keeps its offset but is not read, such as a line-end hyphen."""
_UNSEEN = re.compile(f"[{ERASED}\xad\u200b\u200e\u200f\u2060\ufeff]")


@dataclass
class Block:
    text: str
    number: str = ""
    """A number that the format generates, as displayed. `text` begins with it."""
    level: int | None = None
    """The list level of a generated number."""
    kind: ParagraphKind = "text"
    page: int | None = None
    page_turns: list[tuple[int, int]] = field(default_factory=list)
    """Offsets in `text` at which another page begins, each with that page."""
    cell: tuple[int, int] | None = None
    start: int = 0
    called_from: "Block | None" = None
    """For a note whose call is not in the text."""

    def page_at(self, offset: int) -> int | None:
        return next((page for turn, page in reversed(self.page_turns) if turn <= offset), self.page)


@dataclass
class Reading:
    text: str
    blocks: Sequence[Block]
    notices: Sequence[str] = ()
    unread: Sequence[str] = ()
    """For each part that could not be read, a message that names it and gives the remedy."""
    unread_pages: Sequence[int] = ()
    ocr_pages: Sequence[int] = ()


def lay_out(blocks: Sequence[Block]) -> str:
    """Join the blocks into one text, and tell each where it starts."""
    offset = 0
    for block in blocks:
        block.start = offset
        offset += len(block.text) + 2
    return "\n\n".join(block.text for block in blocks)


def one_line(text: str) -> str:
    words = _UNSEEN.sub("", text).split()
    return unicodedata.normalize("NFC", " ".join(words))
