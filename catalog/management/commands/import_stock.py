from catalog.files import import_stock
from core.tables.commands import ImportCommand


class Command(ImportCommand):
    help = "Applies counted - expected from a filled count sheet, once however often it is sent."
    importer = staticmethod(import_stock)
