"""Stripe counts some currencies in other units than the shop does."""

from django.utils.translation import gettext as _

from core.money import decimal_places, format_money

# Any other has two, also where nobody uses them: ISK 500 and UGX 500 are sent as 50000.
_DECIMAL_PLACES = {
    **dict.fromkeys(["BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"], 0),
    **dict.fromkeys(["PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"], 0),
    **dict.fromkeys(["BHD", "JOD", "KWD", "OMR", "TND"], 3),
}


class InexpressibleAmount(ValueError):
    """Rounding is no way out: the shop's books would differ from Stripe's."""


def smallest_step(currency: str, shop_places: int) -> int:
    """In the shop's minor units. Stripe takes no third decimal other than 0."""
    return 10 ** max(shop_places - min(_places(currency), 2), 0)


def to_stripe(amount: int, currency: str) -> int:
    step = smallest_step(currency, decimal_places(currency))
    if amount % step:
        raise InexpressibleAmount(
            _("Stripe cannot move %(amount)s, only multiples of %(step)s.")
            % {
                "amount": format_money(amount, currency),
                "step": format_money(step, currency),
            }
        )
    return amount * 10 ** _places(currency) // 10 ** decimal_places(currency)


def from_stripe(amount: int, currency: str) -> int:
    """Rounded down, so that the shop never counts more than it was paid."""
    return amount * 10 ** decimal_places(currency) // 10 ** _places(currency)


def _places(currency: str) -> int:
    return _DECIMAL_PLACES.get(currency, 2)
