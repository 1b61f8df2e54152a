from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from spreadsheets.catalog import export_stock, import_stock
from spreadsheets.tables import ReadOptions, Report, csv_chunks
from spreadsheets.tables.commands import ImportCommand
from spreadsheets.tables.options import AFTER, BEFORE


class Command(ImportCommand):
    help = "Applies a filled count sheet, and lists the shelves that moved during the counting."
    importer = staticmethod(import_stock)

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add(
            "--counted-from",
            default="",
            metavar="TIME",
            help='when the counting began, as "2027-03-01 10:00" (default: the sheet\'s export)',
        )
        add("--counted-until", default="", metavar="TIME", help="when it ended (default: now)")
        add(
            "--when-counted",
            choices=[BEFORE, AFTER],
            default="",
            help="instead of times: before or after all that has moved since the sheet's export",
        )
        add(
            "--recount-sheet",
            type=Path,
            metavar="FILE",
            help="write the shelves that were left alone, if any, to this new file",
        )

    def read_options(self, options: dict[str, Any]) -> ReadOptions:
        times = {name: options[name] for name in ("counted_from", "counted_until", "when_counted")}
        return replace(super().read_options(options), **times)

    def run_import(self, options: dict[str, Any]) -> Report:
        path = options["recount_sheet"]
        if path and path.exists():  # It may be a sheet that someone has filled.
            raise CommandError(f"{path} exists, so nothing was imported. Name a new file.")
        report = super().run_import(options)
        if path and report.variants_to_count_again:
            try:
                with path.open("x", encoding="utf-8", newline="") as file:
                    file.writelines(csv_chunks(export_stock(report.variants_to_count_again)))
            except OSError as error:
                report.failures.append(f"Cannot write {path}: {error.strerror}.")
        return report
