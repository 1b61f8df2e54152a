from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.commands import ShopCommand
from operations.backups import back_up


class Command(ShopCommand):
    help = "Write the database and the uploads to a file. The shop can go on selling meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Saved {file}.")
