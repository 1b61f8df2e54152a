"""The merchant's product and stock files. docs/files.md gives the formats."""

from spreadsheets.catalog.count_sheet import export_stock
from spreadsheets.catalog.exporting import export_products
from spreadsheets.catalog.importing import import_products
from spreadsheets.catalog.stock_take import import_stock

__all__ = ["export_products", "export_stock", "import_products", "import_stock"]
