"""Which tax rate applies to an address, and each line's part of the tax."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from django.conf import settings

from core.money import round_half_up, split
from orders.addresses import Address
from orders.addresses.places import compact_postal_code, postal_key, region_key, region_key_of
from orders.calculators import Taxes
from orders.models import Order, TaxRate


def charges_tax() -> bool:
    return bool(settings.SHOP_TAX_CALCULATOR) or TaxRate.objects.exists()


class TaxRates:
    """The rates that may apply to some addresses, read in one statement and only if needed."""

    def __init__(self, addresses: Sequence[Address]) -> None:
        self._addresses = addresses

    def rate_for(self, address: Address) -> TaxRate | None:
        """The most specific wins: the longest postal prefix, then the region, then the country."""
        country, starts = address["country"], _postal_starts(address)
        key = postal_key(country, starts[0])
        for start in starts:
            rates = self._by_place.get((country, start))
            if rates and key.startswith(postal_key(country, start)):
                region = region_key_of(address) if any(rates) else ""
                if rate := rates.get(region) or rates.get(""):
                    return rate
        return None

    @cached_property
    def _by_place(self) -> dict[tuple[str, str], dict[str, TaxRate]]:
        # A shop may have a rate for each of a country's postal codes, so not all are read.
        rates = TaxRate.objects.order_by().filter(
            country__in={address.get("country") for address in self._addresses},
            postal_prefix__in={
                each for address in self._addresses for each in _postal_starts(address)
            },
        )
        by_place: dict[tuple[str, str], dict[str, TaxRate]] = defaultdict(dict)
        for rate in rates:
            by_place[rate.country, rate.postal_prefix][region_key(rate.country, rate.region)] = rate
        return by_place


def _postal_starts(address: Address) -> list[str]:
    """From the whole code down to the empty text."""
    # One buyer's odd address must not fail the read that a whole batch shares.
    country, typed = str(address.get("country")), str(address.get("postal_code") or "")
    code = compact_postal_code(country, typed)
    return [code[:length] for length in range(len(code), -1, -1)]


def tax_at(rate: TaxRate, order: Order) -> Taxes:
    """Rounded once for the whole order, and then split, so that the parts add up exactly."""
    taxed = [line.net if line.taxable else 0 for line in order.items]
    taxed.append(order.shipping if rate.on_shipping else 0)
    share = Fraction(rate.percent) / 100
    tax = round_half_up(sum(taxed) * (share / (1 + share) if rate.included else share))
    *lines, shipping = split(tax, taxed)
    return Taxes(lines, shipping, rate.included)
