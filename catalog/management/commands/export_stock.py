from typing import Any

from catalog.files import export_stock
from core.tables import Rows
from core.tables.commands import ExportCommand


class Command(ExportCommand):
    help = "Prints a count sheet as CSV, with what should be on the shelf."

    def rows(self, options: dict[str, Any]) -> Rows:
        return export_stock()
