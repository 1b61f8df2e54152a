from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from core.commands import refusals_as_messages
from core.currency import check_currency
from operations.backups.files import back_up
from operations.backups.nightly import back_up_and_prove
from operations.backups.places import configured_place
from operations.backups.stored import every_backup


class Command(BaseCommand):
    help = "Make tonight's backup now and prove it, or write one to a file. Selling can go on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        either = parser.add_mutually_exclusive_group()
        either.add_argument("file", type=Path, nargs="?", help="Only write this file.")
        either.add_argument("--list", action="store_true", help="Name those in SHOP_BACKUPS.")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if options["list"]:  # It needs no database, which a new host does not have yet.
            self._list()
            return
        with refusals_as_messages():
            check_currency()
            if file:
                back_up(file)
                self.stdout.write(f"Saved {file}.")
            else:
                self._do_tonights()

    def _do_tonights(self) -> None:
        backup, proof = back_up_and_prove()
        self.stdout.write(
            f"Saved {backup}, and proved it by restoring it. Rows: {proof['rows']:,}. "
            f"Uploads: {proof['uploads']:,}. Audit differences: {proof['audit_differences']:,}."
        )

    def _list(self) -> None:
        if not (backups := every_backup(place := configured_place())):
            self.stderr.write(f"There are no backups in {place}.")
        for each in backups:
            self.stdout.write(f"{each.name}  {'proved' if each.is_proved else 'not proved'}")
