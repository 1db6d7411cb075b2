"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from lexsmith.core.decoding import TextFile
from lexsmith.core.errors import InputError
from lexsmith.core.lazy import Lazy
from lexsmith.core.predictions import Integers
from lexsmith.core.progress import log
from lexsmith.tables.formats.grids import find_header, table_under_header
from lexsmith.tables.table import Columns, Probabilities, cell_text
from lexsmith.tables.table_file import TableFile

# Or a quotation mark that is never closed would make one cell of the rest of a huge file.
_LONGEST_CELL = 100_000_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ESCAPED_STARTS = frozenset((*_FORMULA_STARTS, "'"))
_LINE_END = re.compile(r"\r\n|\r|\n")
_SPECIAL = re.compile(r"[\t\r\n]")
_LIST_ITEM = re.compile(r"(\(?\w{1,4}[.)]|[•*-])\t")
_SIGNED_NUMBER = re.compile(r"[+-]\d+([.,]\d+)?([eE][+-]?\d+)?")


def open_separated(lines: TextFile, wanted: Sequence[str]) -> TableFile:
    name = str(lines.path)

    # `csv.Sniffer` is misled by a title above the header, and by the commas in a lone column of sentences.
    def fit(separator: str) -> tuple[int, int]:
        count, _, header = find_header(_parsed(lines, separator, skipinitialspace=True), wanted)
        return count, len(header)

    separator = max("\t,;|" if name.lower().endswith(".tsv") else ",;\t|", key=fit)
    header = find_header(_parsed(lines, separator), wanted)[2]
    dialect: dict[str, Any] = {"strict": True, "skipinitialspace": any(c.startswith(" ") for c in header[1:])}
    if separator == "\t" and not _uses_quoting(_parsed(lines, separator, **dialect), len(header), lines):
        dialect = {"quoting": csv.QUOTE_NONE}
    return table_under_header(name, Lazy(lambda: _parsed(lines, separator, **dialect)), wanted)


class _QuotingError(InputError):
    def __init__(self, lines: TextFile, row: int, fault: str) -> None:
        super().__init__(
            f"{lines.path}, row {row}: a quotation mark {fault}. Fix the row, or save the table as XLSX."
        )


def _uses_quoting(rows: Iterable[list[str]], width: int, lines: TextFile) -> bool:
    """Tab-separated text is often written with no quoting, and a quotation mark is then just a character."""
    line_end = set(_LINE_END.findall(next(iter(lines))))
    stray = None
    try:
        for number, cells in enumerate(rows, start=1):
            if not (quoted := [cell for cell in cells if _SPECIAL.search(cell)]):
                continue
            first, *others = _LINE_END.split(whole := "\t".join(cells))
            if (
                width == 1
                or any(line.count("\t") != width - 1 for line in (first, *others) if line.strip())
                or any('"' in cell for cell in quoted)
                or not line_end.issuperset(_LINE_END.findall(whole))
                or (any(map(_LIST_ITEM.match, others)) and not _LIST_ITEM.match(first))
            ):
                stray = 0
            elif stray is None:
                stray = number
    except _QuotingError:
        return False
    if stray:
        log.info(
            "%s, row %d: quotation marks are read as text, as each line is a whole row.", lines.path, stray
        )
    return not stray


def _parsed(lines: TextFile, separator: str, **dialect: Any) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(lines, delimiter=separator, **dialect)
    checks_numbering, restores = separator != "\t" and "strict" in dialect, lines.has_utf_8_mark
    done = lines_done = 0
    try:
        for row in reader:
            done += 1
            if checks_numbering and reader.line_num > lines_done + 1 and _swallows_rows(row, separator):
                raise _QuotingError(lines, done, "opens a cell that takes in the numbered rows after it")
            lines_done = reader.line_num
            if restores and "'" in "".join(row):
                yield [_restored(cell) if cell[:1] == "'" else cell for cell in row]
            else:
                yield row
    except csv.Error as error:
        raise _QuotingError(
            lines, done + 1, f"is not closed, or not doubled inside a cell ({error})"
        ) from error


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Each line inside the cell begins with the next row's number."""
    if not re.fullmatch(r"\d{1,18}", cells[0]) or len(cells) == 1:
        return False
    others = _LINE_END.split(separator.join(cells))[1:]
    return all(line.startswith(f"{n}{separator}") for n, line in enumerate(others, start=int(cells[0]) + 1))


def separated_header(names: Iterable[str], separator: str) -> str:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return "\ufeff" + separated_lines({name: [name] for name in names}, separator)


def separated_lines(columns: Columns, separator: str) -> str:
    cells: list[list[str]] = []
    for kind, run in groupby(columns.values(), type):
        if kind is Probabilities:
            cells.append(_decimals(run, separator))
        else:
            cells += [_written(values, separator) for values in run]
    # An empty line would be no row.
    return "\r\n".join([*(line or '""' for line in map(separator.join, zip(*cells, strict=True))), ""])


def _written(values: Sequence[Any], separator: str) -> list[str]:
    """Quoted as `csv.writer` would, which takes twice as long. The commonest columns need no closer look."""
    if set(map(type, values)) == {bool}:
        return ["true" if value else "false" for value in values]
    texts = [v if type(v) is str and v[:1] not in _ESCAPED_STARTS else _inert(v) for v in values]
    return [
        '"' + t.replace('"', '""') + '"' if separator in t or '"' in t or "\n" in t or "\r" in t else t
        for t in texts
    ]


def _decimals(columns: Iterable[Sequence[float]], separator: str) -> list[str]:
    """Each row's probabilities as one string. A cell is two entries of tables, padded with NULs."""
    heads, tails = _digits()
    millionths = np.rint(np.column_stack(list(columns)) * 1e6)
    high, low = np.divmod(np.where(np.isnan(millionths), -1000, millionths).astype(np.int32), 1000)
    cells = np.empty(high.shape, [("digits", "<u8"), ("end", "u1")])
    cells["digits"] = heads.take(2 * high + (low > 0)) | tails.take(low)
    cells["end"] = list((separator * (high.shape[1] - 1) + "\n").encode())
    return cells.tobytes().translate(None, b"\0").decode().split("\n")[:-1]


@cache
def _digits() -> list[Integers]:
    """Heads reach the third decimal, as the end or not; the last is an empty cell. Tails are the rest."""
    heads = [format(n / 1000, kind) for n in range(1001) for kind in ("g", ".3f")] + ["", ""]
    tails = ["\0" * 5 + f"{n:03}".rstrip("0") for n in range(1000)]
    return [np.array(each, "S8").view("<u8") for each in (heads, tails)]


def _inert(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = cell_text(value)
    bare = text.lstrip("'")
    return "'" + text if bare.startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(bare) else text


def _restored(cell: str) -> str:
    """The reverse, for files that begin as ours do, with a byte order mark."""
    return cell[1:] if _inert(cell[1:]) == cell else cell
