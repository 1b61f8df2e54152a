from django.apps import AppConfig


class SpreadsheetsConfig(AppConfig):
    name = "spreadsheets"

    def ready(self) -> None:
        from privacy.erasing import erasing
        from spreadsheets.personal_data import forget_orders

        erasing.connect(forget_orders)
