"""A shop's currency and its decimals are fixed once a price is stored: 1000 is 10.00 or 1,000.

Babel only suggests the decimals for a new shop, because its figures change between releases.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any

from babel.numbers import get_currency_precision
from django.apps import apps
from django.conf import settings
from django.core.checks import Warning
from django.db import ProgrammingError, transaction
from django.utils.translation import gettext as _

from core.errors import WrongState

if TYPE_CHECKING:
    from core.models import StoredCurrency

# How soon a process looks again while no price is stored. After that it never has to.
EMPTY_SHOP_SECONDS = 5


@dataclass
class _Known:
    stored: "StoredCurrency | None" = None
    until: float = -inf


_known = _Known()


def decimal_places(currency: str | None = None) -> int:
    currency = currency or settings.SHOP_CURRENCY
    if time.monotonic() > _known.until:
        _remember(_model().objects.first())
    stored = _known.stored
    return stored.decimals if stored and stored.code == currency else usual_places(currency)


def usual_places(currency: str) -> int:
    """What a new shop would store. It needs no database."""
    chosen: int | None = settings.SHOP_CURRENCY_DECIMALS
    if chosen is not None and currency == settings.SHOP_CURRENCY:
        return chosen
    return get_currency_precision(currency)


def fix_currency() -> None:
    """Call in the transaction that stores a price."""
    own = _model()(code=settings.SHOP_CURRENCY, decimals=decimal_places())
    _model().objects.bulk_create([own], ignore_conflicts=True)
    stored = _model().objects.get()
    _require_settings_to_fit(stored)
    if stored.decimals != own.decimals:
        _remember(stored)
        raise WrongState(_("The currency's decimals have just been set. Enter the price again."))
    transaction.on_commit(lambda: _remember(stored))


def check_currency() -> None:
    _remember(stored := _model().objects.first())
    if stored:
        _require_settings_to_fit(stored)


def check_decimals(databases: Sequence[str] | None = None, **kwargs: Any) -> list[Warning]:
    try:
        stored = _model().objects.first() if databases else None
    except ProgrammingError:  # `migrate` runs the checks before it has made the table.
        return []
    if not stored or stored.decimals == (usual := usual_places(stored.code)):
        return []
    return [
        Warning(
            f"Amounts in {stored.code} are stored with {stored.decimals} decimals, not {usual}.",
            hint="The shop keeps to what is stored. See that your API clients do too, and then "
            f"set SHOP_CURRENCY_DECIMALS={stored.decimals}.",
            id="core.W001",
        )
    ]


def forget() -> None:
    _known.stored, _known.until = None, -inf


def _model() -> type["StoredCurrency"]:
    """Apps import `core.money` before the models are loaded."""
    return apps.get_model("core", "StoredCurrency")


def _remember(stored: "StoredCurrency | None") -> None:
    _known.stored = stored
    _known.until = inf if stored else time.monotonic() + EMPTY_SHOP_SECONDS


def _require_settings_to_fit(stored: "StoredCurrency") -> None:
    if stored.code != settings.SHOP_CURRENCY:
        raise WrongState(
            f"This shop's prices are stored in {stored.code}, "
            f"but SHOP_CURRENCY is {settings.SHOP_CURRENCY}."
        )
    if settings.SHOP_CURRENCY_DECIMALS not in {None, stored.decimals}:
        raise WrongState(
            f"This shop's prices are stored with {stored.decimals} decimals, "
            f"but SHOP_CURRENCY_DECIMALS is {settings.SHOP_CURRENCY_DECIMALS}."
        )
