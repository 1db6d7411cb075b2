"""Find the table in rows of cells, as a spreadsheet or a separated file holds them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.tables.table import cell_text, column_key
from lexsmith.tables.table_file import TableFile

ROWS_ABOVE_HEADER = 30

_FENCE = re.compile(r"\s*(```+|~~~+) ?\w*\s*")

Grid = Iterable[Sequence[Any]]


def is_fence(line: str) -> bool:
    """The line before or after a table that was pasted from Markdown."""
    return bool(_FENCE.fullmatch(line))


def count_wanted(cells: Iterable[Any], wanted: Sequence[str]) -> int:
    return len({column_key(cell) for cell in cells} & {column_key(name) for name in wanted})


def find_header(grid: Grid, wanted: Sequence[str]) -> tuple[int, int, Sequence[Any]]:
    """How many wanted columns the header has, its index and its cells. With none, it is the first row."""
    top = list(islice(grid, ROWS_ABOVE_HEADER))
    index = max(range(len(top)), key=lambda i: (count_wanted(top[i], wanted), not _is_blank(top[i])))
    return count_wanted(top[index], wanted), index, top[index]


def table_under_header(name: str, grid: Grid, wanted: Sequence[str]) -> TableFile:
    """`grid` is passed over more than once."""
    found, index, titles = find_header(grid, wanted)
    header = [cell_text(cell).strip() for cell in titles]
    unused = {position for position, title in enumerate(header) if not title}
    height = 0
    for number, cells in _body(name, grid, index, header, announce=True):
        height += 1
        if len(cells) > len(header) and found and not _is_blank(cells[len(header) :]):
            raise InputError(
                f"{name}, row {number}: {len(cells)} cells under a header of {len(header)}. "
                "Put quotation marks around a text that contains the separator."
            )
        if unused:
            unused = {position for position in unused if _is_blank(cells[position : position + 1])}
    positions: dict[str, int] = {}
    for position, title in enumerate(header):
        if title in positions and count_wanted([title], wanted):
            raise InputError(f'{name}: two columns are named "{title}". Rename one.')
        if position not in unused:
            is_free = title and title not in positions
            positions[title if is_free else f"{title} (column {position + 1})".strip()] = position

    def rows() -> Iterator[tuple[int, Sequence[Any]]]:
        for number, cells in _body(name, grid, index, header):
            if unused or len(cells) < len(header):
                cells = [cells[position] if position < len(cells) else "" for position in positions.values()]
            yield number, cells

    return TableFile(name, list(positions), height, rows)


def _body(
    name: str, grid: Grid, header_index: int, header: Sequence[str], announce: bool = False
) -> Iterator[tuple[int, Sequence[Any]]]:
    keys = [column_key(title) for title in header]
    # A test that nearly every row fails, and far quicker than the full one.
    letter = keys[0][:1] if keys else ""
    longest = 2 * max(map(len, header), default=0) + 8
    rows = iter(grid)
    above = list(islice(rows, header_index + 1))
    is_fenced = any(cells and is_fence(cell_text(cells[0])) for cells in above)
    is_outside = False
    for number, cells in enumerate(rows, start=header_index + 2):
        first = cell_text(cells[0]).strip() if cells else ""
        if not first and _is_blank(cells) and not (len(header) == 1 and list(cells) == [""]):
            continue
        if is_fenced and is_fence(first):
            is_outside = not is_outside
            continue
        if is_outside:
            if announce:
                log.info("%s, row %d: skipped, as it stands after the closing fence.", name, number)
            continue
        may_repeat = len(header) > 1 and len(first) <= longest and first[:1].casefold().startswith(letter)
        if may_repeat and list(map(column_key, cells)) == keys:
            if announce:
                log.info("%s, row %d: skipped, as it repeats the header.", name, number)
            continue
        yield number, cells


def _is_blank(cells: Sequence[Any]) -> bool:
    return not any(cell_text(cell).strip() for cell in cells)
