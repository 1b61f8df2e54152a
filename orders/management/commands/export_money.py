from typing import Any

from django.core.management.base import CommandParser

from core.tables import Rows
from core.tables.commands import ExportCommand
from orders.files import export_money


class Command(ExportCommand):
    help = "Prints a month's charges and refunds as CSV, in the shop's time zone."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--month", required=True, metavar="YYYY-MM")

    def rows(self, options: dict[str, Any]) -> Rows:
        return export_money(month=options["month"])
