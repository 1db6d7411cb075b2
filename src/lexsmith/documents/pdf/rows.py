"""The pieces that stand at one height on a page, and how they join into a line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from lexsmith.documents.lines import CHECKBOX
from lexsmith.documents.markers import marker_at
from lexsmith.documents.pdf.glyphs import BLANK
from lexsmith.documents.pdf.page import Piece

Row = list[Piece]
"""What stands at one height, from left to right."""

FULL_WIDTH = re.compile("[○\u3001-\u9fff\uff00-\uffef]")
_SIGN = re.compile(r"(?![A-Za-z]{2,5}[:.,]?$)\S{1,5}")
NARROWEST_GUTTER = 0.62
"""Of the height of a line."""
_MOST_BLANKS = 16


def rows_of(pieces: Sequence[Piece]) -> list[Row]:
    rows: list[Row] = []
    main: Piece | None = None
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if main and piece.baseline - main.baseline < _reach(main, piece):
            rows[-1].append(piece)
            main = piece if piece.height > 1.2 * main.height and len(main.text) < 4 else main
        else:
            rows.append([main := piece])
    return [_filled_in(sorted(row, key=lambda piece: piece.left)) for row in rows]


def _reach(upper: Piece, lower: Piece) -> float:
    """Words are seldom typed exactly on the line."""
    reach = 0.65 if upper.typed != lower.typed or BLANK.fullmatch(lower.text) else 0.45
    return reach * min(max(upper.height, lower.height), 1.6 * min(upper.height, lower.height))


def _filled_in(row: Row) -> Row:
    """Without the blanks that something is written on."""
    if len(row) == 1:
        return row
    written = [piece for piece in row if not BLANK.fullmatch(piece.text)]
    for blank in [piece for piece in row if BLANK.fullmatch(piece.text)][:_MOST_BLANKS]:
        for piece in written:
            overlap = min(blank.right, piece.right) - max(blank.left, piece.left)
            if blank in row and overlap > min(piece.right - piece.left, blank.right - blank.left) / 2:
                row.remove(blank)
                piece.left, piece.right = min(blank.left, piece.left), max(blank.right, piece.right)
                piece.typed = True
    return row


def joined(row: Row) -> Piece:
    """The row as one line."""
    if len(row) == 1:
        return row[0]
    texts = [row[0].text]
    for before, after in pairwise(row):
        gap = (after.left - before.right) / max(before.height, after.height)
        if FULL_WIDTH.search(before.text[-1] + after.text[0]):
            is_spaced = gap > 0.45
        elif before.typed or after.typed or gap < -0.5:
            is_spaced = before.text[-1] not in "([$€£“" and after.text[0] not in ".,;:%)]”"
        else:
            is_spaced = gap > 0.12
        texts += [" " * is_spaced, after.text]
    main = max(row, key=lambda piece: len(piece.text) * (not piece.typed))
    right = max(piece.right for piece in row)
    return Piece("".join(texts), row[0].left, right, main.baseline, main.height, row[0].order, main.typed)


def glued(row: Row) -> Row:
    """Join what no gutter can come between: a number and its clause, or a value and its line."""
    if len(row) == 1:
        return row
    places = {piece.order: place for place, piece in enumerate(row) if piece.order is not None}
    units = [row[0]]
    written_into = 0
    for place, (piece, after) in enumerate(pairwise(row)):
        if piece.order is not None and 1 < (drawn_next := places.get(piece.order + 1, 0)) - place < 4:
            written_into = drawn_next
        gap = (after.left - piece.right) / piece.height
        stands_alone = place == 0 or piece.left - row[place - 1].right > 1.5 * piece.height
        marker = marker_at(piece.text) if len(piece.text) < 20 else None
        is_number = bool(marker and marker.end == len(piece.text) and (marker.shape or "." in marker.value))
        is_sign = place == 0 and _SIGN.fullmatch(piece.text) is not None
        is_box = CHECKBOX.fullmatch(units[-1].text) or units[-1].text in ("[", "(", "[ x", "( x")
        is_value = (after.typed and gap < 4 and len(after.text) < 60) or (piece.typed and gap < 1.5)
        if (
            place < written_into
            or is_value
            or (gap < 7 and (is_box or (stands_alone and (is_number or is_sign))))
        ):
            units[-1] = replace(joined([units[-1], after]), order=_first_drawn(units[-1], after))
        else:
            units.append(after)
    return units


def _first_drawn(*pieces: Piece) -> int | None:
    return min((piece.order for piece in pieces if piece.order is not None), default=None)


def closed_up(row: Row) -> Row:
    """With the pieces joined that only a space divides."""
    groups = [[row[0]]]
    for before, piece in pairwise(row):
        if piece.left - before.right > NARROWEST_GUTTER * piece.height:
            groups.append([])
        groups[-1].append(piece)
    return [joined(group) for group in groups]
