from spreadsheets.orders import import_tracking
from spreadsheets.tables.commands import ImportCommand


class Command(ImportCommand):
    help = "Ships each parcel in a file of order,tracking_number. Nobody is told twice."
    importer = staticmethod(import_tracking)
