"""From a paragraph's runs to the blocks that its reader sees."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from lexsmith.core.document import ParagraphKind
from lexsmith.documents.blocks import Block
from lexsmith.documents.headings import states_terms
from lexsmith.documents.lines import runs_on
from lexsmith.documents.word.fields import PAGE_NUMBER
from lexsmith.documents.word.runs import Draft, Piece

_PAGE_LABEL = re.compile(
    rf"(?:[|–—-] ?)?(?:(?:\bpage|\bpg?\.|第) ?{PAGE_NUMBER}|\bpage \d+(?= of )|{PAGE_NUMBER})"
    rf"(?: ?(?:of|/|[页頁][，, ]*共) ?(?:{PAGE_NUMBER}|\d+))?(?: ?[页頁|–—-])?",
    re.IGNORECASE,
)


@dataclass
class WordBlock(Block):
    pieces: list[Piece] = field(default_factory=list)
    """Their offsets count from the end of the block's number, and the space after it."""

    def placed_pieces(self) -> list[Piece]:
        """With offsets in the document's text."""
        shift = self.start + len(self.text) - self.pieces[-1].end if self.pieces else 0
        return [replace(piece, start=piece.start + shift) for piece in self.pieces]

    def part(self, start: int, end: int) -> "WordBlock":
        """Of a block that has no number yet."""
        pieces = self.pieces
        if end - start < len(self.text):
            first, last = (bisect_right(pieces, at, key=lambda piece: piece.start) for at in (start, end - 1))
            pieces = [_clipped(piece, start, end) for piece in pieces[first - 1 : last]]
        first, last = (bisect_right(self.page_turns, at, key=lambda turn: turn[0]) for at in (start, end - 1))
        page = self.page_turns[first - 1][1] if first else self.page
        turns = [(offset - start, later) for offset, later in self.page_turns[first:last]]
        text = self.text[start:end].replace("\n", " ")
        return replace(self, text=text, page=page, page_turns=turns, pieces=pieces)

    def put_number(self, number: str, level: int | None) -> None:
        self.text, self.number, self.level = f"{number} {self.text}", number, level
        self.page_turns = [(offset + len(number) + 1, page) for offset, page in self.page_turns]


def blocks_of(
    draft: Draft, kind: ParagraphKind, cell: tuple[int, int] | None, in_margin: bool
) -> list[WordBlock]:
    text = "".join(piece.text for piece in draft.pieces)
    if in_margin:
        text = _PAGE_LABEL.sub(lambda label: "\n" * len(label[0]), text)
    whole = WordBlock(
        text, kind=kind, page=draft.page, page_turns=draft.page_turns, cell=cell, pieces=draft.pieces
    )
    blocks = [whole.part(start, end) for start, end in _parts(text)]
    if draft.number and blocks:
        blocks[0].put_number(draft.number, draft.level)
    elif draft.number and draft.number != "•":
        blocks.append(WordBlock(draft.number, draft.number, draft.level, kind, draft.page, cell=cell))
    return blocks


def stating_terms(blocks: list[WordBlock]) -> Iterator[WordBlock]:
    """Of a header or footer, all but running titles and legends. A table's row stands or falls as one."""
    before = ""
    for _, grouped in groupby(
        enumerate(blocks), key=lambda each: each[1].cell[0] if each[1].cell else -each[0]
    ):
        row = [block for _, block in grouped]
        if any(states_terms(block.text) for block in row) or (before and runs_on(before, row[0].text)):
            yield from row
            before = row[-1].text
        else:
            before = ""


def _parts(text: str) -> list[tuple[int, int]]:
    """People type line breaks both inside a sentence and in place of a new paragraph."""
    spans: list[tuple[int, int]] = []
    before = ""
    for line in re.finditer(r"\S(?:.*\S)?", text):
        start = spans.pop()[0] if before and runs_on(before, line[0]) else line.start()
        spans.append((start, line.end()))
        before = line[0]
    return spans


def _clipped(piece: Piece, start: int, end: int) -> Piece:
    cut = max(0, start - piece.start)
    text = piece.text[cut : end - piece.start]
    return Piece(piece.start + cut - start, text, piece.element, piece.field, piece.skipped + cut)
