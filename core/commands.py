from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import Error

from core.currency import check_currency
from core.db import as_refusal
from core.errors import ShopError


class ShopCommand(BaseCommand):
    """A command on the shop's database. Refusals become one line and exit code 1."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            check_currency()
            return super().execute(*args, **options)
        except ShopError as refusal:
            raise CommandError(refusal.detail) from refusal
        except Error as error:
            if outage := as_refusal(error):
                raise CommandError(outage.detail) from error
            raise
