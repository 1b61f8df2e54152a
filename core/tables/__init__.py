"""Tables as people save them: one reader for CSV and xlsx, and one CSV writer."""

from core.tables.layouts import Layout
from core.tables.options import Progress, ReadOptions, no_progress
from core.tables.reader import read_table
from core.tables.reports import BadFile, Report
from core.tables.rows import Row, Table
from core.tables.sources import Source
from core.tables.writer import Rows, csv_chunks, in_batches

__all__ = [
    "BadFile",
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
]
