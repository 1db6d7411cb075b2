"""XLSX."""

import datetime
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.tables.formats.grids import ROWS_ABOVE_HEADER, find_header, table_under_header
from lexsmith.tables.formats.number_formats import ShownNumber, formatted_cells, shown
from lexsmith.tables.table import Columns, cell_text, valid_unicode
from lexsmith.tables.table_file import TableFile, check_fits_in_memory

_ROWS = 1_048_576
_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767
_TITLE_CHARACTERS = 31
_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\]")
_EXACT_INTEGERS = 10**15


def open_workbook(path: Path, wanted: Sequence[str]) -> TableFile:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            check_fits_in_memory(path, sum(member.file_size for member in archive.infolist()))
            with CalamineWorkbook.from_path(path) as workbook:
                sheets = [workbook.get_sheet_by_name(t, load_merged_cells=True) for t in workbook.sheet_names]
            cells = _cells_of(_sheet_with(wanted, sheets, path), archive)
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(
            f"{path}: not a readable XLSX file; is it damaged or encrypted? ({error})"
        ) from error
    return table_under_header(str(path), cells, wanted)


def _sheet_with(wanted: Sequence[str], sheets: Sequence[Any], path: Path) -> Any:
    tops = [(sheet, sheet.to_python(skip_empty_area=False, nrows=ROWS_ABOVE_HEADER)) for sheet in sheets]
    matches = [(sheet, find_header(top, wanted)[0]) for sheet, top in tops if top]
    if not matches:
        raise InputError(f"{path}: the file is empty.")
    most = max(count for _, count in matches)
    best = [sheet for sheet, count in matches if count == most]
    if len(best) > 1 and most:
        raise InputError(
            f'{path}: sheets "{best[0].name}" and "{best[1].name}" both have the column "{wanted[0]}". '
            "Save the one you mean as a file of its own."
        )
    return best[0]


def _cells_of(sheet: Any, archive: zipfile.ZipFile) -> list[list[Any]]:
    """As Excel shows them: 3.0 is 3, 1.1 may be 1.10, and a cell merged over several rows belongs to each."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    cells = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    for address, code in formatted_cells(archive, sheet.name):
        down, across = xl_cell_to_rowcol(address)
        if down < len(cells) and across < len(cells[down]) and type(cells[down][across]) in (int, float):
            cells[down][across] = shown(cells[down][across], code)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells


def check_fits_in_workbook(path: Path, height: int, width: int = 0) -> None:
    if height >= _ROWS or width > _COLUMNS:
        raise InputError(f"{path.name}: too many rows or columns for Excel. Write .csv or .parquet instead.")


def write_workbook(sheets: Mapping[str, Iterable[Columns]], path: Path) -> None:
    """It opens at its last sheet."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Temporary files hold users' text, so they stay in the private scratch folder.
    workbook = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True})

    @cache
    def style(code: str = "General", wrap: bool = False) -> Any:
        return workbook.add_format({"valign": "top", "num_format": code, "text_wrap": wrap})

    bold = workbook.add_format({"bold": True})
    for title, parts in sheets.items():
        sheet = workbook.add_worksheet(_NOT_IN_TITLES.sub(" ", title)[:_TITLE_CHARACTERS].strip("' "))
        row = width = 0
        for columns in parts:
            width = len(columns)
            check_fits_in_workbook(path, row + max(map(len, columns.values()), default=0), width)
            if row == 0:
                _write_header(sheet, columns, bold)
            for values in zip(*columns.values(), strict=True):
                row += 1
                _write_row(sheet, row, values, style, path)
        sheet.activate()
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row, max(width - 1, 0))
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _write_header(sheet: Any, columns: Columns, style: Any) -> None:
    for position, (name, values) in enumerate(columns.items()):
        longest = max((len(cell_text(value)) for value in values[:200]), default=0)
        sheet.set_column(position, position, min(80, max(longest, len(name)) + 3))
        sheet.write_string(0, position, name, style)


def _write_row(sheet: Any, row: int, values: Sequence[Any], style: Callable[..., Any], path: Path) -> None:
    for position, value in enumerate(values):
        if isinstance(value, bool):
            sheet.write_boolean(row, position, value, style())
        elif isinstance(value, int | float) and abs(value) < _EXACT_INTEGERS:
            sheet.write_number(row, position, value, style())
        elif isinstance(value, datetime.date):
            code = "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime.datetime) else "yyyy-mm-dd"
            sheet.write_datetime(row, position, value, style(code))
        elif isinstance(value, ShownNumber):
            sheet.write_number(row, position, value.number, style(value.code))
        elif text := cell_text(value):
            if len(text) > _CELL_CHARACTERS:
                raise InputError(
                    f"{path.name}, row {row + 1}: {len(text):,} characters do not fit in an Excel cell "
                    f"({_CELL_CHARACTERS:,}). Write .csv, .jsonl or .parquet instead."
                )
            sheet.write_string(row, position, valid_unicode(text), style(wrap=True))
