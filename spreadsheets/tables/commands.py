"""What every import and export command shares."""

import json
import sys
from argparse import BooleanOptionalAction
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress as ProgressBars
from rich.progress import TaskID

from core.commands import ShopCommand
from spreadsheets.tables import Importer
from spreadsheets.tables.dates import DAY_FIRST, MONTH_FIRST
from spreadsheets.tables.numbers import COMMA, POINT
from spreadsheets.tables.options import Progress, ReadOptions, parse_column_mapping
from spreadsheets.tables.reports import BadFile, Report
from spreadsheets.tables.writer import Rows, csv_chunks

ACTOR = "command line"


class ImportCommand(ShopCommand):
    importer: Importer

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", help="a CSV or xlsx file, or - for standard input")
        add("--dry-run", action="store_true", help="show what would change, and write nothing")
        add("--json", action="store_true", help="print the result as JSON")
        add("--encoding", default="utf-8", help="of a CSV file, such as cp1252 (default: utf-8)")
        add("--decimal-mark", choices=[POINT, COMMA], default="", help="settles 1,234")
        add("--date-order", choices=[DAY_FIRST, MONTH_FIRST], default="", help="settles 1/2/2027")
        add("--sheet", default="", help="the sheet to read, if several fit")
        add(
            "--column",
            action="append",
            default=[],
            metavar="EXPECTED=HEADER",
            help='read a column under another header, as in "Name=Nom"; may be repeated',
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            report = self.run_import(options)
        except BadFile as refusal:
            if options["json"]:
                self.stdout.write(json.dumps({"errors": refusal.problems}))
            raise
        if options["json"]:
            self.stdout.write(json.dumps(report.as_json()))
        else:
            self._print(report, dry_run=options["dry_run"])
        if report.failures:
            raise CommandError("\n".join(["Some rows failed.", *report.failures]))

    def read_options(self, options: dict[str, Any]) -> ReadOptions:
        return ReadOptions(
            columns=parse_column_mapping(options["column"]),
            from_command=True,
            **{name: options[name] for name in ("encoding", "decimal_mark", "date_order", "sheet")},
        )

    def run_import(self, options: dict[str, Any]) -> Report:
        reading = self.read_options(options)
        source = sys.stdin.buffer if options["file"] == "-" else options["file"]
        with _progress_bars() as progress:
            return self.importer(
                source, actor=ACTOR, dry_run=options["dry_run"], options=reading, progress=progress
            )

    def _print(self, report: Report, *, dry_run: bool) -> None:
        for warning in report.warnings:
            self.stderr.write(f"Warning: {warning}", style_func=self.style.WARNING)
        for change in report.changes if dry_run else []:
            self.stdout.write(change)
        outcome = "Dry run, nothing written" if dry_run else "Imported"
        self.stdout.write(f"{outcome}. {report.summary.capitalize()}.")


@contextmanager
def _progress_bars() -> Iterator[Progress]:
    console = Console(stderr=True)
    with ProgressBars(console=console, transient=True, disable=not console.is_terminal) as bars:
        stages: dict[str, TaskID] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)

        yield show


class ExportCommand(ShopCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bom",
            action=BooleanOptionalAction,
            help="the byte-order mark that Excel needs (default: in a file, but not in a pipe)",
        )

    def rows(self, options: dict[str, Any]) -> Rows:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # Whatever the locale says.
        bom = sys.stdout.seekable() if options["bom"] is None else options["bom"]
        for chunk in csv_chunks(self.rows(options), bom=bom):
            self.stdout.write(chunk, ending="")


@contextmanager
def binary_output(
    command: BaseCommand, path: str | None, encoding: str = ""
) -> Iterator[Callable[[bytes], object]]:
    """Writes to a file or standard output. Only bytes with an `encoding` can be shown as text."""
    if path:
        try:
            file = Path(path).open("ab")  # noqa: SIM115
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        with file:
            # An earlier file is emptied only when there is something to put in its place.
            yield lambda content: (file.truncate(0), file.write(content))
    elif hasattr(command.stdout, "buffer") and not command.stdout.isatty():
        yield command.stdout.buffer.write
    elif encoding:
        yield lambda content: command.stdout.write(content.decode(encoding), ending="")
    else:
        raise CommandError("This file is not text. Redirect it with >, or give --output.")
