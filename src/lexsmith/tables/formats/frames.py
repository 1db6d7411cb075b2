"""Tables that are in memory already: records, data frames and Hugging Face datasets."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from lexsmith.core.errors import InputError, first_line
from lexsmith.tables.formats.json_records import open_records
from lexsmith.tables.table import records
from lexsmith.tables.table_file import TableFile

_PLAIN = (str, int, bool, type(None))


def open_in_memory(name: str, data: Any, text_column: str) -> TableFile:
    """Rows are numbered by position, from 1, whatever a frame's index says."""
    rows = (_plain(row) for row in _rows_of(name, data))
    texts_as_rows = (row if isinstance(row, dict | list | PathLike) else {text_column: row} for row in rows)
    return open_records(name, list(enumerate(texts_as_rows, start=1)), text_column)


def _rows_of(name: str, data: Any) -> Iterable[Any]:
    if isinstance(data, list | tuple):
        return data
    if isinstance(data, Mapping):
        return _from_columns(name, data)
    if hasattr(type(data), "with_format"):
        return _from_dataset(data)
    import narwhals

    # A named index is a column that pandas has set aside.
    if narwhals.dependencies.is_pandas_like_dataframe(data):
        named = [level for level in data.index.names if level is not None and level not in data.columns]
        data = data.reset_index(named) if named else data
    try:
        frame = narwhals.from_native(data, pass_through=True)
    except narwhals.exceptions.DuplicateError as error:
        raise InputError(f"{name}: two columns have the same name. Rename one.") from error
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, narwhals.DataFrame):
        return records({str(column.name): column.to_list() for column in frame.iter_columns()})
    if isinstance(data, bytes) or not isinstance(data, Iterable):
        raise InputError(
            f"{name}: expected a path, a list of dicts or a data frame, not {type(data).__name__}."
        )
    return data


def _from_columns(name: str, columns: Mapping[Any, Any]) -> Iterable[Any]:
    if any(hasattr(type(each), "with_format") for each in columns.values()):
        raise InputError(f'{name}: this data set has splits. Pick one, as in data["{next(iter(columns))}"].')
    if any(isinstance(each, str | Mapping) or not isinstance(each, Iterable) for each in columns.values()):
        raise InputError(f"{name}: a dict needs a list for each column. For a single row, pass [row].")
    try:
        return list(records(columns))
    except ValueError as error:
        raise InputError(f"{name}: the columns differ in length ({first_line(error)}).") from error


def _from_dataset(dataset: Any) -> Iterable[Any]:
    features = dataset.features or {}
    for batch in dataset.with_format(None).iter(batch_size=1000):
        yield from records({key: [_named(c, features.get(key)) for c in batch[key]] for key in batch})


def _named(cell: Any, feature: Any) -> Any:
    """A `ClassLabel` stores numbers for its names, and -1 for a label that is unknown."""
    if isinstance(cell, list):
        inner = feature[0] if isinstance(feature, list) else getattr(feature, "feature", None)
        return [_named(each, inner) for each in cell]
    if cell is None or not hasattr(feature, "int2str"):
        return cell
    return feature.int2str(cell) if cell >= 0 else None


def _plain(value: Any) -> Any:
    """In Python's own types, with None for each library's way of saying that a cell is empty."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [_plain(each) for each in items]
    for method in ("tolist", "as_py"):
        if hasattr(value, method):
            return _plain(getattr(value, method)())
    # NaN and NaT differ from themselves, and pandas' NA does not know.
    return value if (value == value) is True else None
