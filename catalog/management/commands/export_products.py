from typing import Any

from catalog.files import export_products
from core.tables import Rows
from core.tables.commands import ExportCommand


class Command(ExportCommand):
    help = "Prints the catalogue as CSV in Shopify's format."

    def rows(self, options: dict[str, Any]) -> Rows:
        return export_products()
