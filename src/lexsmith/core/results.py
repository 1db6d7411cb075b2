"""How a result shows itself in a terminal or a notebook, and becomes a data frame."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any, Literal

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable

_ROWS_SHOWN = 20
_COLUMNS_SHOWN = 20
_CHARACTERS_SHOWN = 300


class Result:
    """A subclass gives `_headline` and `_rows`. It may also be a dataclass, a `dict` or a `list`."""

    def __init_subclass__(cls) -> None:
        # `dataclass` writes a `__repr__` of every field, unless the class itself has one.
        super().__init_subclass__()
        if "__repr__" not in vars(cls):
            cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def _headline(self) -> str:
        """A few words, such as `3 contracts, 14 flags`."""
        raise NotImplementedError

    def _rows(self) -> Iterable[Mapping[str, Any]]:
        """The rows of the data frame."""
        raise NotImplementedError

    def _column_names(self) -> Sequence[str]:
        """Columns that the data frame has even without rows."""
        return ()

    def to_frame(self, library: Literal["polars", "pandas"] = "polars") -> Any:
        """The result as a polars data frame, or as a pandas one with `to_frame("pandas")`."""
        columns = self._as_columns(list(self._rows()))
        if library == "pandas":
            import pandas

            return pandas.DataFrame(columns)
        if library != "polars":
            raise InputError(f'to_frame makes a "polars" or a "pandas" frame, not "{library}".')
        import polars

        return polars.DataFrame(columns, strict=False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {printable(self._headline())}>"

    def _repr_html_(self) -> str:
        rows = list(islice(self._rows(), _ROWS_SHOWN + 1))
        columns = self._as_columns(rows[:_ROWS_SHOWN])
        shown = dict(islice(columns.items(), _COLUMNS_SHOWN))
        lines = [_html_row("th", shown), *(_html_row("td", row) for row in zip(*shown.values(), strict=True))]
        is_cut = len(rows) > _ROWS_SHOWN or len(columns) > _COLUMNS_SHOWN
        # Without these classes, Jupyter typesets whatever stands between two dollar signs as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{type(self).__name__}</strong>: {escape(self._headline())}</p>"
            + (f"<table>{''.join(lines)}</table>" if rows else "")
            + ("<p>This is a part. <code>to_frame()</code> gives all of it.</p>" if is_cut else "")
            + "</div>"
        )

    def _as_columns(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
        names = dict.fromkeys([*self._column_names(), *(name for row in rows for name in row)])
        return {name: [_listed(row.get(name)) for row in rows] for name in names}


def counted(count: int, noun: str) -> str:
    """`1 row`, or `2,000 rows`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _html_row(tag: str, values: Iterable[Any]) -> str:
    cells = (
        f'<{tag} style="text-align: left; vertical-align: top">{escape(_shown(value))}</{tag}>'
        for value in values
    )
    return f"<tr>{''.join(cells)}</tr>"


def _shown(value: Any) -> str:
    if isinstance(value, float) and abs(value) < 1:
        return f"{value:.3f}"
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = "" if value is None else printable(str(value)[: 2 * _CHARACTERS_SHOWN])
    return text if len(text) <= _CHARACTERS_SHOWN else text[:_CHARACTERS_SHOWN] + "…"
