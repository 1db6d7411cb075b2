"""JSON and JSON Lines."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from lexsmith.core.decoding import TextFile
from lexsmith.core.errors import InputError, first_line
from lexsmith.core.lazy import Lazy
from lexsmith.core.progress import track
from lexsmith.tables.formats.grids import ROWS_ABOVE_HEADER, count_wanted, is_fence
from lexsmith.tables.table import Columns, records
from lexsmith.tables.table_file import TableFile, check_fits_in_memory

NumberedRecords = Iterable[tuple[int, Any]]

_NOT_SPACE = re.compile(r"\S")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str, check_circular=False).encode


def open_json(file: TextFile, wanted: Sequence[str]) -> TableFile:
    """A record on each line, which is never held whole; or an array of records, or an object around one."""
    name = str(file.path)
    is_fenced = any(map(is_fence, islice(file, ROWS_ABOVE_HEADER)))
    lines = Lazy(lambda: _inside_fences(file)) if is_fenced else file
    if file.path.suffix.lower() != ".json" and _has_record_a_line(lines):
        return open_records(name, Lazy(lambda: _on_each_line(name, lines)), wanted[0])
    check_fits_in_memory(file.path, file.path.stat().st_size)
    values = list(_one_after_another(name, "".join(lines)))
    whole = values[0] if len(values) == 1 else values
    if isinstance(whole, dict) and not count_wanted(whole, wanted):
        arrays = [value for value in whole.values() if isinstance(value, list)]
        whole = arrays[0] if len(arrays) == 1 else whole
    return open_records(name, list(enumerate(whole if isinstance(whole, list) else [whole], 1)), wanted[0])


def open_records(name: str, numbered: NumberedRecords, text_column: str) -> TableFile:
    """From mappings, which are passed over more than once. A bare string stands for a text."""

    def mappings() -> Iterator[tuple[int, Mapping[str, Any]]]:
        for row, record in numbered:
            if not isinstance(record, dict | str | Mapping):
                raise InputError(f"{name}, row {row}: expected a record with fields, not {str(record)[:40]}.")
            yield row, {text_column: record} if isinstance(record, str) else record

    fields: dict[str, Any] = {}
    height = 0
    for _, mapping in track(mappings(), f"Reading {name}"):
        fields |= mapping
        height += 1
    header = list(fields) if height else [text_column]

    def rows() -> Iterator[tuple[int, Sequence[Any]]]:
        return ((row, list(map(mapping.get, header))) for row, mapping in mappings())

    return TableFile(name, header, height, rows)


def _inside_fences(lines: Iterable[str]) -> Iterator[str]:
    """The fences and the words around them become empty lines, so that line numbers hold."""
    is_inside = False
    for line in lines:
        is_inside ^= (fence := is_fence(line))
        yield line if not fence and (is_inside or line.startswith("{")) else "\n"


def _has_record_a_line(lines: Iterable[str]) -> bool:
    try:
        return len(list(islice(_on_each_line("", lines), 2))) == 2
    except InputError:
        return False


def _on_each_line(name: str, lines: Iterable[str]) -> NumberedRecords:
    decode = json.JSONDecoder(object_pairs_hook=_with_shared_keys).decode
    number = 0
    try:
        for number, line in enumerate(lines, start=1):
            if line.strip():
                yield number, decode(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}, line {number}: not valid JSON ({first_line(error)}).") from error


def _with_shared_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Otherwise each of a million records holds its own copy of every field name."""
    return {sys.intern(key): value for key, value in pairs}


def _one_after_another(name: str, content: str) -> Iterator[Any]:
    """A single value, or several, as `jq` prints them."""
    decoder, position = json.JSONDecoder(), 0
    try:
        while start := _NOT_SPACE.search(content, position):
            value, position = decoder.raw_decode(content, start.start())
            yield value
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: not valid JSON ({first_line(error)}).") from error


def json_line(record: Mapping[str, Any]) -> str:
    try:
        return _encode(record)
    except ValueError:
        # NaN, with which pandas and Parquet mark an empty cell, is not JSON.
        return _encode(json.loads(json.dumps(record, default=str), parse_constant=lambda _: None))


def json_lines(columns: Columns) -> str:
    return "".join([json_line(record) + "\n" for record in records(columns)])


def write_json_array(parts: Iterable[Columns], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        lines = (json_line(record) for columns in parts for record in records(columns))
        file.write("[\n" + next(lines, ""))
        file.writelines(",\n" + line for line in lines)
        file.write("\n]\n")
