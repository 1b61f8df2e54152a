"""A gateway that cannot work stops the shop at start-up, not at the first payment."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning

from core.currency import usual_places
from payments.gateways import BUILT_IN, load_gateway
from payments.gateways.base import Gateway
from payments.gateways.stripe_amounts import smallest_step

_KEYS = {
    "stripe": ["STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET"],
    "toss": ["TOSS_CLIENT_KEY", "TOSS_SECRET_KEY"],
}


def check_gateway(**kwargs: Any) -> list[CheckMessage]:
    name = settings.SHOP_GATEWAY
    return [*_loading(name), *_keys(name), *_currency(name, settings.SHOP_CURRENCY)]


def _loading(name: str) -> Iterator[CheckMessage]:
    try:
        if isinstance(load_gateway(name), Gateway):
            return
        problem = "it is not a Gateway"
    except (ImportError, TypeError, ValueError) as error:
        problem = str(error)
    yield Error(
        f"SHOP_GATEWAY is {name!r}, which cannot be used: {problem}.",
        hint=f"Use {', '.join(BUILT_IN)} or the dotted path of a Gateway subclass.",
        id="payments.E001",
    )


def _keys(name: str) -> Iterator[CheckMessage]:
    for key in _KEYS.get(name, []):
        if not getattr(settings, key).strip():
            yield Error(f"SHOP_GATEWAY is {name}, but {key} is not set.", id="payments.E002")


def _currency(name: str, currency: str) -> Iterator[CheckMessage]:
    if name == "toss" and currency != "KRW":
        yield Error(f"Toss takes KRW, but SHOP_CURRENCY is {currency}.", id="payments.E003")
    places = usual_places(currency)  # Checks run with no database.
    if name == "stripe" and (step := smallest_step(currency, places)) > 1:
        yield Warning(
            f"Stripe moves {currency} only in multiples of {Decimal(step).scaleb(-places)}.",
            hint="Any other total cannot be paid, and any other refund is left to staff.",
            id="payments.W001",
        )
