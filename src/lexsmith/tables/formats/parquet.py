"""Parquet."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, cast, get_args, get_origin, get_type_hints

import polars

from lexsmith.core.errors import InputError, first_line
from lexsmith.tables.table import Columns, cell_text, valid_unicode
from lexsmith.tables.table_file import TableFile

Schema = Mapping[str, Any]
"""A polars type for each column."""

_ROWS_AT_ONCE = 16_384
_BYTES_AT_ONCE = 8 * 1024**2
_ERRORS = (polars.exceptions.PolarsError, polars.exceptions.PanicException)


def open_parquet(path: Path) -> TableFile:
    with _reading(path):
        scan = polars.scan_parquet(path, glob=False)
        header, height = scan.collect_schema().names(), scan.select(polars.len()).collect().item()

    size = max(1, min(_ROWS_AT_ONCE, _BYTES_AT_ONCE * height // path.stat().st_size))

    def rows() -> Iterator[tuple[int, Sequence[Any]]]:
        for start in range(0, height, size):
            with _reading(path):
                cells = polars.scan_parquet(path, glob=False).slice(start, size).collect().rows()
            yield from enumerate(cells, start=start + 1)

    return TableFile(str(path), header, height, rows)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _ERRORS as error:
        raise InputError(f"{path}: not a readable Parquet file ({first_line(error)}).") from error


def write_parquet(parts: Iterable[Columns], path: Path) -> None:
    # A column's type is known only after its last cell, so the parts wait in a file without a name.
    with tempfile.TemporaryFile(dir=path.parent) as waiting:

        def kept(columns: Columns) -> Columns:
            pickle.dump(columns, waiting)
            return columns

        def frames(*_: object) -> Iterator[polars.DataFrame]:
            waiting.seek(0)
            while waiting.peek(1):
                yield frame_of(pickle.load(waiting), schema)

        schema = schema_of(map(kept, parts))
        try:
            source = polars.io.plugins.register_io_source(frames, schema=dict(schema))
            source.sink_parquet(path, row_group_size=_ROWS_AT_ONCE)
        except polars.exceptions.PolarsError as error:
            raise OSError(str(error)) from error


def frame_of(columns: Columns, schema: Schema) -> polars.DataFrame:
    def series(name: str, kind: Any) -> polars.Series:
        values = [value if value == value else None for value in columns[name]]
        if kind == polars.String:
            values = [None if value is None else valid_unicode(cell_text(value)) for value in values]
        return polars.Series(name, values, kind, strict=False)

    return polars.DataFrame([series(name, kind) for name, kind in schema.items()])


def schema_of_fields(record: type) -> dict[str, Any]:
    """Of a dataclass."""
    return {name: _type_of_hint(hint) for name, hint in get_type_hints(record).items()}


def _type_of_hint(hint: Any) -> Any:
    if is_dataclass(hint):
        return polars.Struct(schema_of_fields(cast(type, hint)))
    if get_origin(hint) is tuple:
        return polars.List(_type_of_hint(get_args(hint)[0]))
    if type(None) in get_args(hint):
        return _type_of_hint(get_args(hint)[0])
    return {int: polars.Int64, float: polars.Float64, bool: polars.Boolean}.get(hint, polars.String)


def schema_of(parts: Iterable[Columns]) -> Schema:
    """Mixed types have no Parquet column but text."""
    schema: dict[str, Any] = {}
    for columns in parts:
        for name, values in columns.items():
            schema[name] = _common_type(schema.get(name, polars.Null), _type_of(values))
    return schema


def _type_of(values: Sequence[Any]) -> Any:
    values = [value if value == value else None for value in values]
    if {type(value) for value in values} - {type(None)} == {int, float}:
        return polars.Float64 if all(abs(value or 0) < 2**53 for value in values) else polars.String
    try:
        typed = polars.Series(values)
        return typed.dtype if typed.to_list() == values else polars.String
    except (TypeError, ValueError, OverflowError, *_ERRORS):
        return polars.String


def _common_type(first: Any, second: Any) -> Any:
    if first == second or polars.Null in (first, second):
        return second if first == polars.Null else first
    if isinstance(first, polars.List) and isinstance(second, polars.List):
        if polars.Null in (first.inner, second.inner):
            return polars.List(_common_type(first.inner, second.inner))
    elif {first.base_type(), second.base_type()} == {polars.Int64, polars.Float64}:
        return polars.Float64
    return polars.String
