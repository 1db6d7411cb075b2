"""Numbers that look like clauses and begin none."""

import re
from collections.abc import Sequence

from lexsmith.documents.blocks import Block
from lexsmith.documents.headings import is_title
from lexsmith.documents.markers import marker_at

_CONTENTS_ENTRY = re.compile(r"(?:[A-Za-z)\]]{3}\s+|\.{3}\s*)\d{1,3}$")


def inert_blocks(blocks: Sequence[Block]) -> set[int]:
    """Blocks that open no clause: a table of contents, or a column of numbers parted from its text."""
    entries, strays = [], []
    row_ends = {block.cell[0]: block.text for block in blocks if block.cell}
    for index, block in enumerate(blocks):
        if len(block.text) > 200:
            continue
        marker = marker_at(block.text)
        words = block.text[marker.end if marker else 0 :]
        if block.cell:
            if len(last := row_ends[block.cell[0]]) <= 3 and last.isdecimal():
                entries.append(index)
        elif marker and not words and marker.rank in ("decimal", "item"):
            strays.append(index)
        elif _CONTENTS_ENTRY.search(words[-12:]) and is_title(words, likely=True):
            entries.append(index)
    inert: set[int] = set()
    for indices, reach in ((entries, 6), (strays, 2)):
        for first, third in zip(indices, indices[2:], strict=False):
            if third - first <= reach:
                inert.update(range(first, third + 1))
    return inert
