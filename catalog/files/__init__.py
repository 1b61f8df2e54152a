"""The merchant's product and stock files. docs/files.md gives the formats."""

from catalog.files.importing import import_products

__all__ = ["import_products"]
