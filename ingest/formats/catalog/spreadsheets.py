"""Reads and writes CSV files and Excel workbooks. No written cell is a formula."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from asr.tables import Row, Table, build_table, parse_table
from ingest.errors import CatalogError
from ingest.formats.catalog.columns import count_known_headers
from ingest.formats.zip_files import ZIP_ERRORS, check_expansion

MAX_EXPANDED_BYTES = 300_000_000
MAX_CELL_COUNT = 20_000_000  # Blank cells between filled ones count too.
MAX_CELL_LENGTH = 32_767  # Excel's limit.
FORMULA_START = re.compile(r"'*[=+\-@＝＋－＠\t\r]")
FORMAT_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')


def parse_csv(text: str) -> Table:
    try:
        table = parse_table(text, count_known_headers)
    except csv.Error as error:
        raise CatalogError(str(error)) from error
    for _number, cells in (table.header, *table.rows):
        cells[:] = [cell[1:] if cell[:1] == "'" and FORMULA_START.match(cell) else cell for cell in cells]
    return table


def write_csv(table: Table) -> bytes:
    """An apostrophe keeps a cell from being a formula, and the byte order mark tells Excel the encoding."""
    output = io.StringIO()
    # Quoting keeps a spreadsheet whose separator is ";" from starting a cell inside a value.
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(
        [f"'{cell}" if FORMULA_START.match(cell) else cell for cell in row.cells]
        for row in (table.header, *table.rows)
    )
    return output.getvalue().encode("utf-8-sig")


def read_workbook(path: Path, notices: list[str]) -> Table:
    """Return the first visible sheet that has a known column, or else the first visible one."""
    import openpyxl  # Its import takes 0.2 s.

    try:
        with zipfile.ZipFile(path) as archive:
            check_expansion(archive.infolist(), MAX_EXPANDED_BYTES, CatalogError)
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            sheet, table = _choose_sheet(sheets)
    # openpyxl lets the errors of its XML and type layers through.
    except (*ZIP_ERRORS, LookupError, ValueError, TypeError, SyntaxError, OSError) as error:
        raise CatalogError(f"not a workbook in the XLSX format, or a damaged one ({error})") from error
    if len(sheets) > 1:
        notices.append(f"of the workbook's {len(sheets)} sheets, only {sheet.title!r} is read")
    # A cell under no header cannot be a misplaced separator here, so it gets a column.
    column_count = max(len(row.cells) for row in (table.header, *table.rows))
    table.header.cells.extend([""] * (column_count - len(table.header.cells)))
    return table


def write_workbook(table: Table) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    rows = [row.cells for row in (table.header, *table.rows)]
    if any(len(cell) > MAX_CELL_LENGTH for cells in rows for cell in cells):
        raise CatalogError(f"a value exceeds Excel's {MAX_CELL_LENGTH} characters; export CSV or PBCore")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Catalog")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*rows[:100], strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = min(max(map(len, column)), 50) + 2

    def create_text_cell(text: str, is_header: bool) -> Any:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        if is_header:
            cell.font = Font(bold=True)
        return cell

    sheet.append([create_text_cell(text, True) for text in rows[0]])
    for cells in rows[1:]:
        # openpyxl takes a string that starts with = or # for a formula or an error value.
        sheet.append(
            [create_text_cell(text, False) if text[:1] in ("=", "#") else text or None for text in cells]
        )
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def _choose_sheet(sheets: list[Any]) -> tuple[Any, Table]:
    candidates = []
    for sheet in sheets:
        table = build_table(list(_read_rows(sheet)), count_known_headers)
        if count_known_headers(table.header.cells):
            return sheet, table
        candidates.append((sheet, table))
    return candidates[0]


def _read_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs declare a wrong size.
    cell_count = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cell_count += len(row) + 10  # An empty row takes time too.
        if cell_count > MAX_CELL_COUNT:
            raise CatalogError(f"the sheet has more than {MAX_CELL_COUNT:,} cells")
        cells = ["" if cell.value is None else _format_cell(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _format_cell(cell: Any) -> str:
    """Return what the cell shows, with a date in ISO order."""
    value = cell.value
    if isinstance(value, str):
        return "" if cell.data_type == "e" else value.replace("_x000D_", "").strip()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime.date):
        # Excel stores "March 1978" as the first of the month, and hides the day.
        number_format = FORMAT_LITERAL.sub("", cell.number_format).lower()
        length = 10 if "d" in number_format else 7 if "m" in number_format else 4
        return value.isoformat()[:length]
    if isinstance(value, int | float) and value == int(value):
        is_padded = not cell.number_format.strip("0")
        return str(int(value)).zfill(len(cell.number_format) if is_padded else 0)
    return str(value)
