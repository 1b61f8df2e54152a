"""Money is a whole number of minor units. Only people see decimals."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import floor

from babel.numbers import format_currency
from django.conf import settings
from django.utils.translation import gettext as _

from core.currency import decimal_places as decimal_places
from core.languages import babel_locale, current_language

# The largest whole number that every JSON client reads exactly.
MAX_AMOUNT = 2**53 - 1


def to_minor(amount: Decimal, currency: str | None = None) -> int:
    """12.50 as 1250. Raises ValueError for an amount that the currency cannot express."""
    currency = currency or settings.SHOP_CURRENCY
    places = decimal_places(currency)
    if not amount.is_finite() or amount.copy_abs() > to_major(MAX_AMOUNT, currency):
        raise ValueError(_("%(amount)s is too large an amount.") % {"amount": amount})
    if amount != round(amount, places):
        raise ValueError(
            _("%(amount)s has more decimals than the %(places)s of %(currency)s.")
            % {"amount": amount, "places": places, "currency": currency}
        )
    return int(amount.scaleb(places))


def to_major(amount: int, currency: str | None = None) -> Decimal:
    return Decimal(amount).scaleb(-decimal_places(currency))


def format_money(amount: int, currency: str | None = None) -> str:
    currency = currency or settings.SHOP_CURRENCY
    return _formatted(amount, currency, decimal_places(currency), current_language())


@lru_cache(maxsize=1024)
def _formatted(amount: int, currency: str, places: int, language: str) -> str:
    """Kept, because a crowd sees the same few prices."""
    locale = babel_locale(language)
    # Left to itself, Babel would round to its own number of decimals.
    zeros = f"{0:.{places}f}"
    pattern = re.sub(r"0\.0+", zeros, locale.currency_formats["standard"].pattern)
    major = to_major(amount, currency)
    return format_currency(major, currency, pattern, locale=locale, currency_digits=False)


def round_half_up(amount: Fraction) -> int:
    return floor(amount + Fraction(1, 2))


def percent_of(amount: int, percent: Decimal | int) -> int:
    return round_half_up(amount * Fraction(percent) / 100)


def split(amount: int, weights: Sequence[int]) -> list[int]:
    """Parts in proportion to `weights` that add up to `amount`, by the largest remainder."""
    if amount == 0:
        return [0] * len(weights)
    whole = sum(weights)
    parts = [amount * weight // whole for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda i: -(amount * weights[i] % whole))
    for index in by_remainder[: amount - sum(parts)]:
        parts[index] += 1
    return parts
