"""The order in which a reader takes in a page: down each column, and a table cell by cell.

Word processors draw a table cell by cell, which shows its cells better than their positions can. So the
order of drawing is followed where the positions bear it out, and positions decide everywhere else.
"""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from statistics import median

import numpy as np

from lexsmith.documents.blocks import ERASED
from lexsmith.documents.headings import is_title
from lexsmith.documents.lines import is_finished, runs_on
from lexsmith.documents.markers import marker_at
from lexsmith.documents.pdf.page import Boxes, Piece
from lexsmith.documents.pdf.rows import FULL_WIDTH, NARROWEST_GUTTER, Row, closed_up, glued, joined

_MOST_COLUMNS = 16
_FEWEST_FIELDS = 3
_MOST_LINES_OF_A_FOOTER = 6


def in_reading_order(rows: Sequence[Row], rules: Boxes) -> list[Piece]:
    """A piece for each line."""
    ordered: list[Row] = []
    waiting: list[Row] = []
    for stretch in _stretches([glued(row) for row in rows]):
        if len(stretch) > 1 and (cells := _as_drawn(stretch)):
            ordered += _by_position(waiting, rules, _MOST_COLUMNS) + cells
            waiting = []
        else:
            waiting += map(closed_up, stretch)
    ordered += _by_position(waiting, rules, _MOST_COLUMNS)
    columns = Counter(round(row[1].left) for row in rows if len(row) > 1 and _is_field(*row[:2]))
    headed = {at + step for at in range(len(ordered)) if _heads_values(ordered, at) for step in (0, 1)}
    pieces: list[Piece] = []
    for at, row in enumerate(ordered):
        if at in headed:
            pieces += (replace(piece, column=column) for column, piece in enumerate(row))
        else:
            pieces += map(joined, _cells(row, columns))
    return pieces


def _stretches(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """The rows, cut wherever all above was drawn before all below. A footer may be drawn first."""
    orders = [[piece.order for piece in row if piece.order is not None] for row in rows]
    earliest = [min(row, default=math.inf) for row in orders]
    latest = [max(row, default=-1) for row in orders]
    footers = range(max(_MOST_LINES_OF_A_FOOTER, len(rows) - _MOST_LINES_OF_A_FOOTER), len(rows))
    foot = next((index for index in footers if 0 <= max(latest[index:]) < min(earliest[:index])), len(rows))
    above = list(accumulate(latest[:foot], max))
    below = list(accumulate(earliest[:foot][::-1], min))[::-1]
    starts = [0, *(index for index in range(1, foot) if above[index - 1] < below[index]), foot]
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def _as_drawn(rows: Sequence[Row]) -> list[Row] | None:
    """The lines in the order of drawing, if that goes back up the page only to begin a cell on the right."""
    placed = [(piece, index, place) for index, row in enumerate(rows) for place, piece in enumerate(row)]
    if any(piece.order is None for piece, _, _ in placed):
        return None
    placed.sort(key=lambda each: each[0].order or 0)
    lines: list[Row] = []
    reached = [-math.inf] * len(rows)
    cell_starts = []
    for count, (piece, index, _) in enumerate(placed):
        before, row_before, _ = placed[count - 1] if count else (piece, -1, 0)
        if max(reached[index:] if index < row_before else reached[index : index + 1]) > piece.left + 1:
            return None
        cell_starts += [count] * (index < row_before)
        reached[index] = piece.right
        if index == row_before and (piece.left - before.right < 2.5 * piece.height or before.text[-1] == ":"):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    if len(cell_starts) != 1:
        return lines
    # Labels or headings in the margin may all be drawn first, and what belongs to them afterwards.
    first, second = [each[0] for each in placed[: cell_starts[0]]], placed[cell_starts[0] :]
    values = sum(place > 0 and _is_value(rows[index][place - 1], piece) for piece, index, place in second)
    is_narrow = _width(first) < 0.55 * _width(each[0] for each in second)
    is_broken = any(below.baseline - above.baseline > 1.7 * below.height for above, below in pairwise(first))
    return None if values > len(second) / 2 or (is_narrow and is_broken) else lines


def _width(pieces: Iterable[Piece]) -> float:
    return max(piece.right - piece.left for piece in pieces)


def _by_position(rows: Sequence[Row], rules: Boxes, depth: int) -> list[Row]:
    """The tallest gutters divide the rows first, and then each part is divided in the same way."""
    chosen: list[tuple[_Band, set[int]]] = []
    taken = [False] * len(rows)
    for band in sorted(_bands(rows), key=lambda band: (-len(band.rows), band.gutter_left)) if depth else ():
        if not any(taken[band.start : band.end]) and (cuts := band.cuts(rules)) is not None:
            chosen.append((band, cuts))
            taken[band.start : band.end] = [True] * len(band.rows)
    if not chosen:
        return list(rows)
    ordered: list[Row] = []
    done = 0
    for band, cuts in sorted(chosen, key=lambda choice: choice[0].start):
        ordered += _by_position(rows[done : band.start], rules, depth - 1)
        for start, end in pairwise([0, *sorted(cuts), len(band.rows)]):
            left, right = (list(filter(None, side[start:end])) for side in (band.left, band.right))
            if end - start == 1:
                ordered.append(band.rows[start])
            else:
                ordered += [row for side in (left, right) for row in _by_position(side, rules, depth - 1)]
        done = band.end
    return ordered + _by_position(rows[done:], rules, depth - 1)


def _bands(rows: Sequence[Row]) -> list["_Band"]:
    bands: list[_Band] = []
    open_bands: list[_Band] = []
    for seed in range(len(rows)):
        for start, end in _gaps(rows, seed):
            open_bands = [band for band in open_bands if band.end > seed]
            if not any(start < band.gutter_right and band.gutter_left < end for band in open_bands):
                bands.append(_band(rows, seed, start, end))
                open_bands.append(bands[-1])
    return [band for band in bands if len(band.rows) > 1]


def _gaps(rows: Sequence[Row], seed: int) -> list[tuple[float, float]]:
    """Where a gutter may be. The lines of two columns need not be level, so the next row counts too."""
    pieces = rows[seed]
    below = rows[seed + 1] if seed + 1 < len(rows) else []
    if len(pieces) == 1 and below and below[0].baseline - pieces[0].baseline < 1.2 * pieces[0].height:
        pieces = sorted(pieces + below, key=lambda piece: piece.left)
    if len(pieces) == 1:
        return []
    edges = accumulate((piece.right for piece in pieces), max)
    gaps = [
        (edge, piece.left)
        for edge, piece in zip(edges, pieces[1:], strict=False)
        if piece.left - edge > NARROWEST_GUTTER * piece.height
    ]
    return gaps[:_MOST_COLUMNS]


def _band(rows: Sequence[Row], seed: int, start: float, end: float) -> "_Band":
    """The rows around `seed` that leave some of the gap from `start` to `end` empty."""
    narrowest = NARROWEST_GUTTER * min(piece.height for piece in rows[seed])
    reached = [seed, seed]
    for side, indices in ((1, range(seed + 1, len(rows))), (0, range(seed - 1, -1, -1))):
        for index in indices:
            free = [gap for gap in _free(rows[index], start, end) if gap[1] - gap[0] > narrowest]
            if not free:
                break
            (start, end), reached[side] = free[-1], index
    top, bottom = reached
    above = rows[top - 1] if top else None
    return _Band(rows[top : bottom + 1], top, start, end, above)


def _free(row: Row, start: float, end: float) -> Iterator[tuple[float, float]]:
    for piece in row:
        if piece.left >= end:
            break
        if piece.left > start:
            yield start, piece.left
        start = max(start, piece.right)
    yield start, end


@dataclass
class _Band:
    """Rows with an empty strip, the gutter, running down through all of them."""

    rows: Sequence[Row]
    start: int
    gutter_left: float
    gutter_right: float
    above: Row | None

    def __post_init__(self) -> None:
        self.end = self.start + len(self.rows)
        middle = (self.gutter_left + self.gutter_right) / 2
        self.left = [[piece for piece in row if piece.left < middle] for row in self.rows]
        self.right = [[piece for piece in row if piece.left >= middle] for row in self.rows]

    def cuts(self, rules: Boxes) -> set[int] | None:
        """Before which rows the reader returns to the left side, or None if the gutter is mere chance."""
        lefts, rights = ([i for i, row in enumerate(side) if row] for side in (self.left, self.right))
        if not lefts or not rights or lefts[-1] < rights[0] or rights[-1] < lefts[0]:
            return None
        level = [index for index in lefts if self.right[index]]
        ruled = self._ruled(rules)
        if not ruled and self._is_drawn_across(level) and not self._is_deliberate(rights):
            return None
        sides = (self.left, _wraps(self.left)), (self.right, _wraps(self.right))
        if all(_is_prose(*side) for side in sides) and self._is_balanced():
            return ruled | self._wide_spaces()
        steps = self._steps()
        is_padded = max(steps) > 1.3 * min(steps)
        carried_on = {
            index
            for index in sides[0][1] | sides[1][1]
            if (is_padded and steps[index - 1] < 1.15 * min(steps))
            or all(index in wraps or not side[index] for side, wraps in sides)
        }
        if len(ruled) > 1:
            carried_on |= {i for i in range(min(ruled), max(ruled)) if not self.left[i] or not self.right[i]}
            carried_on |= {i + 1 for i in range(min(ruled), max(ruled)) if not self.left[i]}
        # A value at the end of a line of prose is read there, not after the paragraph.
        if not sides[1][1]:
            carried_on -= {i + 1 for i in level if _ends_line(self.left[i][-1], self.right[i][0])}
        return ruled | (set(range(1, len(self.rows))) - carried_on)

    def _steps(self) -> list[float]:
        return [below[0].baseline - row[0].baseline for row, below in pairwise(self.rows)]

    def _wide_spaces(self) -> set[int]:
        steps = self._steps()
        widest = max(2.4 * median(steps), 2.8 * self.rows[0][0].height)
        return {index for index, step in enumerate(steps, start=1) if step > widest}

    def _ruled(self, rules: Boxes) -> set[int]:
        """A table's rule may be drawn a cell at a time, so it need only reach the gutter from both sides."""
        from_left = (rules[:, 0] < self.gutter_left - 2) & (rules[:, 2] > self.gutter_left + 2)
        to_right = (rules[:, 0] < self.gutter_right - 2) & (rules[:, 2] > self.gutter_right + 2)
        if not from_left.any() or not to_right.any():
            return set()
        baselines = [row[0].baseline for row in self.rows]
        both = set(np.searchsorted(baselines, rules[from_left, 1])) & set(
            np.searchsorted(baselines, rules[to_right, 1])
        )
        return {int(index) for index in both if 0 < index < len(self.rows)}

    def _is_drawn_across(self, level: Sequence[int]) -> bool:
        """Whether each line on the right was drawn straight after the one to its left."""
        drawn = sorted((p.order, i) for i, row in enumerate(self.rows) for p in row if p.order is not None)
        stretches = Counter(index for index, _ in groupby(index for _, index in drawn))
        return bool(level) and all(stretches[index] <= 1 for index in level)

    def _is_deliberate(self, rights: Sequence[int]) -> bool:
        """The spaces of justified lines sometimes fall below one another, but not as neatly as a column."""
        height = self.rows[0][0].height
        edges = sorted(self.right[index][0].left for index in rights)
        aligned = max(bisect_right(edges, edge + 0.35 * height) - place for place, edge in enumerate(edges))
        width = (self.gutter_right - self.gutter_left) / height
        if self.above and len(self.rows) < 5:
            is_close = self.rows[0][0].baseline - self.above[0].baseline < 1.3 * height
            if is_close and runs_on(self.above[-1].text, self.rows[0][0].text):
                return False
        return aligned >= 6 or (aligned >= 3 and width > 1.1) or (aligned >= 2 and width > 1.3)

    def _is_balanced(self) -> bool:
        left, right = (_width(piece for row in side for piece in row) for side in (self.left, self.right))
        return 0.55 * right < left < 1.8 * right


def _wraps(side: Sequence[Row]) -> set[int]:
    """The rows into which a sentence on this side carries on from above."""
    found: set[int] = set()
    lines = [(index, joined(row)) for index, row in enumerate(side) if row]
    for (above, upper), (below, lower) in pairwise(lines):
        words, more = (line.text.replace(ERASED, "x") for line in (upper, lower))
        is_long = _length(words) > 30 and len(side[above]) == 1 and not is_finished(words)
        step = (lower.baseline - upper.baseline) / upper.height
        if (step < 2.3 and runs_on(words, more)) or (step < 1.5 and is_long and not marker_at(more)):
            found.update(range(above + 1, below + 1))
    return found


def _is_prose(side: Sequence[Row], wraps: set[int]) -> bool:
    lines = [index for index, row in enumerate(side) if row]
    length = median(sum(_length(piece.text) for piece in side[index]) for index in lines)
    return length >= 16 and len(wraps.intersection(lines)) >= max(1, len(lines) / 3)


def _length(text: str) -> int:
    return len(text) * (2 if FULL_WIDTH.match(text, len(text) // 2) else 1)


def _cells(row: Row, columns: Counter[int]) -> list[Row]:
    """A title in one cell is no part of the sentence in the next, nor of a value in a form."""
    if len(row) < 2 or not _is_field(row[0], row[1]):
        return [row]
    if (
        len(row) % 2 == 0
        and columns[round(row[1].left)] >= _FEWEST_FIELDS
        and all(map(_is_field, row[2::2], row[3::2]))
    ):
        return [[piece] for piece in row]
    is_sentence = is_title(row[0].text) and row[1].text[0].isupper() and len(row[1].text.split()) > 3
    is_far = row[1].left - row[0].right >= 2.5 * row[0].height
    return [row[:1], row[1:]] if is_sentence and is_far else [row]


def _heads_values(rows: Sequence[Row], at: int) -> bool:
    """Whether the row is of titles, with one row of values under them, as on an order form."""
    heads = rows[at]

    def is_in_line(other: int) -> bool:
        row = rows[other] if 0 <= other < len(rows) else []
        return len(row) == len(heads) and all(
            piece.left < head.right and head.left < piece.right
            for head, piece in zip(heads, row, strict=True)
        )

    if len(heads) < 2 or not is_in_line(at + 1) or is_in_line(at - 1) or is_in_line(at + 2):
        return False
    are_titles = all(
        is_title(head.text, likely=True) and not re.search(r"[\d:：]", head.text) for head in heads
    )
    return are_titles and all(_is_field(*pair) for pair in pairwise(heads))


def _is_field(label: Piece, value: Piece) -> bool:
    """A bare number beside a title is its page, in a table of contents."""
    is_apart = value.left - label.right >= label.height and label.text[-1] not in ":："
    return is_apart and not value.text.isdecimal() and is_title(label.text, likely=True)


def _is_value(label: Piece, value: Piece) -> bool:
    if value.typed or label.text.endswith((":", "：")):
        return not re.search(r":(?: |$)", value.text)
    has_figure = bool(re.search(r"\d", value.text)) and not re.search(r"\d", label.text[6:])
    return (has_figure and len(value.text.split()) <= 6) or _ends_line(label, value)


def _ends_line(words: Piece, value: Piece) -> bool:
    """Whether a value belongs at the end of this line, rather than after all the lines beside it."""
    is_near = value.left - words.right < 4 * words.height and len(words.text) > 30
    return len(value.text.split()) <= 6 and (value.typed or is_near or runs_on(words.text, "X"))
