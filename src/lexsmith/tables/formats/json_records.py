"""JSON and JSON Lines."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lexsmith.core.decoding import TextFile
from lexsmith.core.errors import InputError, first_line
from lexsmith.core.progress import track
from lexsmith.core.spool import Lazy
from lexsmith.tables.formats.grids import count_wanted
from lexsmith.tables.table import Columns, records
from lexsmith.tables.table_file import TableFile

NumberedRecords = Iterable[tuple[int, Any]]

_LARGEST_LOOSE_LINES = 32 * 1024**2
_SPACE = re.compile(r"[ \t\n\r]*")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str, check_circular=False).encode


def open_json(lines: TextFile, wanted: Sequence[str]) -> TableFile:
    """A record on each line, which is never held whole; or an array of records, or an object around one."""
    name = str(lines.path)
    if lines.path.suffix.lower() != ".json":
        try:
            table = open_records(name, Lazy(lambda: _on_each_line(lines)), wanted[0])
            if table.height > 1:
                return table
        except InputError:
            if lines.path.stat().st_size > _LARGEST_LOOSE_LINES:
                raise
    return open_records(name, _in_any_layout(name, "".join(lines), wanted), wanted[0])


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
    header = list(fields)

    def rows() -> Iterator[tuple[int, Sequence[Any]]]:
        return ((row, list(map(mapping.get, header))) for row, mapping in mappings())

    return TableFile(name, header, height, rows, may_hold_cases=True)


def _on_each_line(lines: TextFile) -> NumberedRecords:
    decode = json.JSONDecoder(object_pairs_hook=_with_shared_keys).decode
    number = 0
    try:
        for number, line in enumerate(lines, start=1):
            if line.strip():
                yield number, decode(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{lines.path}, line {number}: not valid JSON ({first_line(error)}).") from error


def _with_shared_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Otherwise each of a million records holds its own copy of every field name."""
    return {sys.intern(key): value for key, value in pairs}


def _in_any_layout(name: str, content: str, wanted: Sequence[str]) -> NumberedRecords:
    decoder = json.JSONDecoder()
    values, position, line = [], 0, 1
    while (space := _SPACE.match(content, position)) and (start := space.end()) < len(content):
        line += content.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(content, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}: not valid JSON ({first_line(error)}).") from error
        values.append((line, value))
        line += content.count("\n", start, position)
    if len(values) == 1:
        whole = values[0][1]
        if isinstance(whole, dict) and not count_wanted(whole, wanted):
            arrays = [value for value in whole.values() if isinstance(value, list)]
            whole = arrays[0] if len(arrays) == 1 else whole
        if isinstance(whole, list):
            return list(enumerate(whole, start=1))
    return values


def json_line(record: Mapping[str, Any]) -> str:
    try:
        return _encode(record)
    except ValueError:
        # NaN, with which pandas and Parquet mark an empty cell, is not JSON.
        return _encode(json.loads(json.dumps(record, default=str), parse_constant=lambda _: None))


def json_lines(columns: Columns) -> str:
    return "".join([json_line(record) + "\n" for record in records(columns)])


def write_json(parts: Iterable[Columns], path: Path, as_lines: bool) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        if as_lines:
            file.writelines(map(json_lines, parts))
        else:
            lines = (json_line(record) for columns in parts for record in records(columns))
            file.write("[\n" + next(lines, ""))
            file.writelines(",\n" + line for line in lines)
            file.write("\n]\n")
