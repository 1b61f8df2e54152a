"""The sheets of an xlsx file, as the text that their cells show."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from core.tables.numbers import Exact
from core.tables.reports import BadFile, quoted
from core.tables.sources import Grid

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_SHEET_ROWS = 2**20  # Excel's own limit, blank rows included.

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SPREADSHEET_DIGITS = 15

# About styles and extensions, which hold no data.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def workbook_grids(data: bytes, sheet: str) -> list[Grid]:
    if data.startswith(_OLE):
        raise BadFile("This is an old or password-protected workbook. Save it as xlsx or CSV.")
    with _refusing_damage():
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise BadFile(f"The workbook unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB.")
        sheets = _open(data, data_only=False).worksheets
        chosen = [s for s in sheets if (s.title == sheet if sheet else s.sheet_state == "visible")]
        if not chosen:
            names = ", ".join(quoted(each.title) for each in sheets)
            raise BadFile(f"The workbook has no sheet {quoted(sheet)}. It has {names}.")
        return [Grid(partial(_rows, data, s), s.max_row or 0, sheet=s.title) for s in chosen]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise BadFile(f"This is not a readable xlsx workbook: {quoted(error)}.") from error


def _open(data: bytes, *, data_only: bool) -> Any:
    from openpyxl import load_workbook  # Slow to import, and most processes never need it.

    return load_workbook(BytesIO(data), read_only=True, data_only=data_only, keep_links=False)


def _cells(sheet: Any, *, skip: int = 0) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state too small a size, which would hide rows.
    return islice(sheet.iter_rows(), skip, None)


def _rows(data: bytes, sheet: Any) -> Iterator[list[str]]:
    # openpyxl gives formulas or their results. Both are needed to see that a result is missing.
    results = None
    with _refusing_damage():
        for index, cells in enumerate(_cells(sheet)):
            if index >= MAX_SHEET_ROWS:
                raise BadFile(f"The sheet has more than {MAX_SHEET_ROWS:,} rows.")
            if results is None and any(cell.data_type == "f" for cell in cells):
                results = _cells(_open(data, data_only=True)[sheet.title], skip=index)
            shown = next(results) if results else cells
            yield [_text(cell, result) for cell, result in zip(cells, shown, strict=True)]


def _text(cell: Any, result: Any) -> str:
    value = result.value
    if value is None:
        # A formula that was never calculated is not a blank cell.
        return str(cell.value) if cell.data_type == "f" and result.data_type == "n" else ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if abs(value) >= 10**_SPREADSHEET_DIGITS:
        return f"{value:.5E}"  # Its last digits are already lost, so let it look damaged.
    digits = f"{Decimal(f'{value:.{_SPREADSHEET_DIGITS}g}'):f}"
    pattern = result.number_format or ""
    return Exact(digits.zfill(len(pattern)) if set(pattern) == {"0"} else digits)
