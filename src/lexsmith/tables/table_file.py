"""A table that has been checked from end to end, and is read in parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.progress import track
from lexsmith.tables.implied_columns import with_case_columns, with_task_columns
from lexsmith.tables.table import Table

NumberedRows = Iterable[tuple[int, Sequence[Any]]]

MAX_TABLE_BYTES = 4 * 1024**3

_PART_ROWS = 4096
_PART_BYTES = 2 * 1024**2


def check_fits_in_memory(path: Path, size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise InputError(
            f"{path}: {size / 1024**3:.1f} GiB of data is over the limit of 4 GiB. Split the file."
        )


@dataclass(frozen=True)
class TableFile:
    name: str
    header: Sequence[str]
    height: int
    rows: Callable[[], NumberedRows]
    """Each row's number as the user sees it, and a cell for each name in the header."""
    rows_per_part: int = _PART_ROWS

    @property
    def part_count(self) -> int:
        return -(-self.height // self.rows_per_part)

    def in_parts_for(self, size_bytes: int) -> "TableFile":
        """Long rows make parts of few rows."""
        return replace(self, rows_per_part=max(1, min(_PART_ROWS, _PART_BYTES * self.height // size_bytes)))

    def parts(self) -> Iterator[Table]:
        rows = iter(self.rows())
        while part := list(islice(rows, self.rows_per_part)):
            yield self._table_of(part)

    def whole(self) -> Table:
        return self._table_of(list(track(self.rows(), f"Loading {self.name}", self.height)))

    def first_row(self) -> Table:
        """Enough to see the columns."""
        return self._table_of(list(islice(self.rows(), 1)))

    def _table_of(self, rows: Sequence[tuple[int, Sequence[Any]]]) -> Table:
        columns: dict[str, Sequence[Any]] = {
            name: [cells[i] for _, cells in rows] for i, name in enumerate(self.header)
        }
        table = Table(self.name, columns, [number for number, _ in rows])
        return with_case_columns(with_task_columns(table))
