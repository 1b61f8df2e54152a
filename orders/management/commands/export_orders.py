from typing import Any

from django.core.management.base import CommandParser

from core.tables import Rows
from core.tables.commands import ExportCommand
from orders.files import export_orders
from orders.models import Order


class Command(ExportCommand):
    help = "Prints orders as CSV, one row for each line."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--month", default="", metavar="YYYY-MM", help="when they were placed")
        parser.add_argument("--status", default="", choices=Order.Status.values)

    def rows(self, options: dict[str, Any]) -> Rows:
        return export_orders(month=options["month"], status=options["status"])
