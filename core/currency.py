"""A shop has one currency, fixed once a price is stored: 1000 is 10.00 USD but 1,000 JPY."""

from django.conf import settings

from core.errors import WrongState
from core.models import StoredCurrency


def fix_currency() -> None:
    """Call in the transaction that stores a price."""
    StoredCurrency.objects.bulk_create(
        [StoredCurrency(code=settings.SHOP_CURRENCY)], ignore_conflicts=True
    )
    check_currency()


def check_currency() -> None:
    stored = StoredCurrency.objects.first()
    if stored and stored.code != settings.SHOP_CURRENCY:
        raise WrongState(
            f"This shop's prices are stored in {stored.code}, "
            f"but SHOP_CURRENCY is {settings.SHOP_CURRENCY}."
        )
