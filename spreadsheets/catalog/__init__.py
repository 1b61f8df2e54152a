"""The merchant's product and stock files. docs/files.md gives the formats."""

from spreadsheets.catalog.count_sheet import export_stock
from spreadsheets.catalog.product_export import export_products
from spreadsheets.catalog.product_import import import_products
from spreadsheets.catalog.stock_take import import_stock

__all__ = ["export_products", "export_stock", "import_products", "import_stock"]
