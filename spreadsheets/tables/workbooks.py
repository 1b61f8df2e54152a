"""The sheets of an xlsx file, as the text that their cells show."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from django.utils.translation import gettext as _

from spreadsheets.tables.numbers import Exact
from spreadsheets.tables.reports import BadFile, quoted
from spreadsheets.tables.sources import Grid

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_SHEET_ROWS = 2**20  # Excel's own limit, blank rows included.
MAX_COLUMNS = 2000
# Blank cells take no room in the file, and yet take time to read.
MAX_CELLS = 20_000_000
_LEAST_CELLS_IN_A_ROW = 20

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SPREADSHEET_DIGITS = 15

# About styles and extensions, which hold no data.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def unpacked_size(data: bytes) -> int:
    """How much there is to read. A damaged workbook is refused before any of it is."""
    try:
        return sum(part.file_size for part in ZipFile(BytesIO(data)).infolist())
    except Exception:  # zipfile has no one error for a damaged archive.
        return len(data)


def workbook_grids(data: bytes, sheet: str) -> list[Grid]:
    if data.startswith(_OLE):
        raise BadFile(_("This is an old or password-protected workbook. Save it as xlsx or CSV."))
    with _refusing_damage():
        if unpacked_size(data) > MAX_UNPACKED_BYTES:
            raise BadFile(
                _("The workbook unpacks to over %(most)s MB.")
                % {"most": MAX_UNPACKED_BYTES // 2**20}
            )
        sheets = _open(data, data_only=False).worksheets
        chosen = [s for s in sheets if (s.title == sheet if sheet else s.sheet_state == "visible")]
        if not chosen:
            names = ", ".join(quoted(each.title) for each in sheets)
            raise BadFile(
                _("The workbook has no sheet %(sheet)s. It has %(names)s.")
                % {"sheet": quoted(sheet), "names": names}
            )
        sizes = Counter[str]()
        return [Grid(partial(_rows, data, s, sizes), s.max_row or 0, sheet=s.title) for s in chosen]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise BadFile(
            _("This is not a readable xlsx workbook: %(error)s.") % {"error": quoted(error)}
        ) from error


def _open(data: bytes, *, data_only: bool) -> Any:
    from openpyxl import load_workbook  # Slow to import, and most processes never need it.

    return load_workbook(BytesIO(data), read_only=True, data_only=data_only, keep_links=False)


def _cells(sheet: Any, *, skip: int = 0) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state too small a size, which would hide rows.
    return islice(sheet.iter_rows(), skip, None)


def _rows(data: bytes, sheet: Any, sizes: Counter[str]) -> Iterator[list[str]]:
    """`sizes` holds the cells seen in each sheet, since the limit is the whole workbook's."""
    # openpyxl gives formulas or their results. Both are needed to see that a result is missing.
    results = None
    in_other_sheets, size = sizes.total() - sizes[sheet.title], 0
    with _refusing_damage():
        for index, cells in enumerate(_cells(sheet)):
            sizes[sheet.title] = size = size + max(len(cells), _LEAST_CELLS_IN_A_ROW)
            _require_limits(index + 1, in_other_sheets + size)
            filled = [n for n, cell in enumerate(cells) if cell.value is not None]
            if results is None and any(cells[n].data_type == "f" for n in filled):
                results = _cells(_open(data, data_only=True)[sheet.title], skip=index)
            shown = next(results) if results else cells
            texts = [""] * _width(index + 1, filled)
            for n in filled:
                texts[n] = _text(cells[n], shown[n])
            yield texts


def _require_limits(rows: int, cells: int) -> None:
    if rows > MAX_SHEET_ROWS:
        raise BadFile(_("The sheet has more than %(most)s rows.") % {"most": f"{MAX_SHEET_ROWS:,}"})
    if cells > MAX_CELLS:
        refusal = _(
            "The workbook has more than %(limit)s cells, counting blank ones. "
            "Delete unused rows and columns, or save it as CSV."
        )
        raise BadFile(refusal % {"limit": f"{MAX_CELLS:,}"})


def _width(row: int, filled: list[int]) -> int:
    width = filled[-1] + 1 if filled else 0
    if width > MAX_COLUMNS:
        refusal = _("Row %(row)s reaches beyond %(limit)s columns. Delete the cells to the right.")
        raise BadFile(refusal % {"row": row, "limit": f"{MAX_COLUMNS:,}"})
    return width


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
