from catalog.files import import_products
from core.tables.commands import ImportCommand


class Command(ImportCommand):
    help = "Adds and updates products from a Shopify or WooCommerce file, whole or not at all."
    importer = staticmethod(import_products)
