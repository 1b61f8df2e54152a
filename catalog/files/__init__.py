"""The merchant's product and stock files. docs/files.md gives the formats."""

from catalog.files.exporting import export_products
from catalog.files.importing import import_products
from catalog.files.stock_take import export_stock, import_stock

__all__ = ["export_products", "export_stock", "import_products", "import_stock"]
