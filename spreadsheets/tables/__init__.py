"""Tables as people save them: one reader for CSV and xlsx, and one CSV writer."""

from typing import Protocol

from spreadsheets.tables.layouts import Layout
from spreadsheets.tables.options import Progress, ReadOptions, no_progress
from spreadsheets.tables.reader import read_table, stream_table
from spreadsheets.tables.reports import BadFile, Report
from spreadsheets.tables.rows import Row, Table
from spreadsheets.tables.sources import Source
from spreadsheets.tables.writer import Rows, csv_chunks, in_batches

__all__ = [
    "BadFile",
    "Importer",
    "Layout",
    "Progress",
    "ReadOptions",
    "Report",
    "Row",
    "Rows",
    "Source",
    "Table",
    "csv_chunks",
    "in_batches",
    "no_progress",
    "read_table",
    "stream_table",
]


class Importer(Protocol):
    """What a command or the admin calls to import a file."""

    def __call__(
        self, source: Source, *, actor: str, dry_run: bool, options: ReadOptions, progress: Progress
    ) -> Report: ...
