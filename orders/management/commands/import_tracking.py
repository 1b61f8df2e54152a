from core.tables.commands import ImportCommand
from orders.files import import_tracking


class Command(ImportCommand):
    help = "Ships each order in a file of order,tracking_number. Nobody is told twice."
    importer = staticmethod(import_tracking)
