from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.commands import refusals_as_messages
from operations.backups.restoring import restore
from operations.backups.stored import find


class Command(BaseCommand):
    help = "Replace the whole database with a backup, or fail and change nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="`latest`, a name from `backup --list`, or a file.")
        parser.add_argument("--noinput", "--no-input", action="store_true", help="Do not ask.")
        parser.add_argument(
            "--without-key", action="store_true", help="Go on although its SECRET_KEY is lost."
        )

    def handle(
        self, *args: Any, file: str, noinput: bool, without_key: bool, **options: Any
    ) -> None:
        def confirm() -> None:
            if not noinput and not _confirmed():
                raise CommandError("Nothing was restored. Answer yes, or pass --noinput.")

        backup = find(file)
        try:
            with refusals_as_messages():
                reopened = restore(
                    backup, without_key=without_key, warn=self.stdout.write, confirm=confirm
                )
        except OSError as error:
            raise CommandError(f"Cannot restore {backup}: {error}") from None
        self.stdout.write(f"Restored {backup}.")
        if reopened:
            heading = "These ended after the backup, and their customers were erased. Close them:"
            self.stdout.write("\n".join([heading, *reopened]))


def _confirmed() -> bool:
    try:
        return input("This replaces everything in the shop. Type yes to go on: ").strip() == "yes"
    except EOFError:
        return False
