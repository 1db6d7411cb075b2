"""A user's table, as plain columns."""

import json
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexsmith.core.errors import InputError, did_you_mean

Columns = Mapping[str, Sequence[Any]]


class Probabilities(array):
    """A column of doubles from 0 to 1 with six decimals, or NaN for an empty cell. It is written quickly."""


def column_key(name: object) -> str:
    """Column names match whatever their letter case and spacing: `Identity Type` is `identity_type`."""
    return "_".join(str(name).casefold().replace("-", " ").split())


def cell_text(value: Any) -> str:
    """A cell as its author sees it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def valid_unicode(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no other format can."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def records(columns: Columns) -> Iterator[dict[str, Any]]:
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


@dataclass(frozen=True)
class Table:
    name: str
    columns: dict[str, Sequence[Any]]
    rows: list[int]
    """The row or line numbers that the user sees in the file."""
    in_context: list[str] | None = None
    """For a document's sentences: each as a classifier should read it, with its lead-in."""
    derived: dict[str, Sequence[Any]] = field(default_factory=dict)
    """Columns that the format implies. They are found like the others, but never written back."""

    def __str__(self) -> str:
        return f"{self.name}, rows {self.rows[0]} to {self.rows[-1]}" if self.rows else self.name

    def numbered_rows(self) -> Iterator[tuple[int, Sequence[Any]]]:
        return zip(self.rows, zip(*self.columns.values(), strict=True), strict=True)

    def find(self, name: str) -> str | None:
        """The column's name as the file spells it, if there is such a column."""
        if name in self.columns:
            return name
        matches = [column for column in self.columns if column_key(column) == column_key(name)]
        if len(matches) > 1:
            raise InputError(f'{self.name}: columns "{matches[0]}" and "{matches[1]}" both match "{name}".')
        return next(
            iter(matches or [key for key in self.derived if column_key(key) == column_key(name)]), None
        )

    def column(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            names = [*self.columns, *self.derived]
            listed = ", ".join(f'"{column[:30]}"' for column in names[:12])
            raise InputError(
                f'{self.name}: no column "{name}". The columns are {listed}.'
                + (did_you_mean(name, names) or " Rename the column, or name it with an option (see --help).")
            )
        return found

    def values(self, name: str) -> Sequence[Any]:
        return (self.derived | self.columns)[self.column(name)]

    def strings(self, name: str) -> list[str]:
        return [value if type(value) is str else cell_text(value) for value in self.values(name)]

    def optional(self, name: str) -> list[str]:
        """A column's cells without surrounding space. All are empty if there is no such column."""
        return [cell.strip() for cell in self.strings(name)] if self.find(name) else [""] * len(self.rows)

    def filled(self, name: str) -> list[str]:
        cells = [cell.strip() for cell in self.strings(name)]
        if "" in cells:
            raise InputError(f'{self.name}, row {self.rows[cells.index("")]}: "{name}" is empty. Fill it in.')
        return cells

    def texts(self, name: str) -> list[str]:
        """What a classifier should read."""
        return self.in_context or self.strings(name)
