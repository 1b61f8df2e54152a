"""Which tax rate applies to an address, and each line's part of the tax."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from django.conf import settings
from django.db.models import Q, QuerySet

from addresses import Address
from addresses.checks import unusable_parts
from addresses.places import (
    compact_postal_code,
    is_code_outside_region,
    postal_key,
    region_by_code,
    region_key,
    region_keys_of,
)
from core.money import round_half_up, split
from core.statements import compiled, given
from orders.calculators import Taxes
from orders.models import CancellationLine, Order, ReturnLine, TaxRate
from payments.models import Payment

RefundedLines = Sequence[ReturnLine | CancellationLine]

# The field of a rate that each part of an address is matched with.
_MATCHED_WITH = {"region": "region", "postal_code": "postal_prefix"}


def written_percent(percent: Decimal) -> Decimal:
    """As the API and exports give it: with three decimals, and a fourth only where it has one."""
    short = round(percent, 3)
    return short if short == percent else percent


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
                for region in [*region_keys_of(address), ""] if any(rates) else [""]:
                    if rate := rates.get(region):
                        return rate
        return None

    def depend_on(self, country: str, part: str) -> bool:
        """Whether a rate of the country needs this part, which one of the addresses lacks."""
        return not settings.SHOP_TAX_CALCULATOR and any(
            rate.country == country and getattr(rate, _MATCHED_WITH[part]) for rate in self._rates
        )

    def is_dearer_by_code(self, address: Address) -> bool:
        """Whether it names one region, while its postal code lies in another with a higher rate."""
        if settings.SHOP_TAX_CALCULATOR or not is_code_outside_region(address):
            return False
        if not (region := region_by_code(address)):
            return False
        named, other = self.rate_for(address), self.rate_for({**address, "region": region.code})
        if named and named.postal_prefix:
            return False  # The code has chosen the rate already.
        return other is not None and other.percent > (named.percent if named else 0)

    @cached_property
    def _by_place(self) -> dict[tuple[str, str], dict[str, TaxRate]]:
        by_place: dict[tuple[str, str], dict[str, TaxRate]] = defaultdict(dict)
        for rate in self._rates:
            by_place[rate.country, rate.postal_prefix][region_key(rate.country, rate.region)] = rate
        return by_place

    @cached_property
    def _rates(self) -> list[TaxRate]:
        # One buyer's odd address must not fail the read that a whole batch shares.
        addresses = [{**each, "country": str(each.get("country"))} for each in self._addresses]
        countries = {address["country"] for address in addresses}
        starts = {each for address in addresses for each in _postal_starts(address)}
        gaps = {(each["country"], part) for each in addresses for part in unusable_parts(each)}
        if not gaps:
            return _rates_at(countries=countries, starts=starts) if addresses else []
        wanted, rates = _at(countries, starts), TaxRate.objects.order_by()
        for country, part in gaps:  # One rate that needs the part is enough to know of.
            needing = rates.filter(country=country).exclude(**{_MATCHED_WITH[part]: ""})
            wanted |= Q(pk__in=needing.values("pk")[:1])
        return list(rates.filter(wanted))


def _at(countries: set[str], starts: set[str]) -> Q:
    """A shop may have a rate for each of a country's postal codes, so not all are read."""
    return Q(country__in=countries, postal_prefix__in=starts)


@compiled
def _rates_at() -> QuerySet[TaxRate]:
    return TaxRate.objects.filter(_at(given("countries"), given("starts"))).order_by()


def _postal_starts(address: Address) -> list[str]:
    """From the whole code down to the empty text."""
    code = compact_postal_code(address["country"], str(address.get("postal_code") or ""))
    return [code[:length] for length in range(len(code), -1, -1)]


def tax_at(rate: TaxRate, order: Order) -> Taxes:
    """Rounded once for the whole order, and then split, so that the parts add up exactly."""
    taxed = [line.net if line.taxable else 0 for line in order.items]
    taxed.append(order.shipping if rate.on_shipping else 0)
    share = Fraction(rate.percent) / 100
    tax = round_half_up(sum(taxed) * (share / (1 + share) if rate.included else share))
    *lines, shipping = split(tax, taxed)
    return Taxes(lines, shipping, rate.included)


def tax_free_amount(order: Order) -> int:
    """A shop with no tax rates has the tax in its prices, but for goods that are not taxable."""
    is_calculated = order.tax_basis == Order.TaxBasis.CALCULATOR
    if not order.tax and (is_calculated or TaxRate.objects.exists()):
        return order.total
    goods = sum(line.total for line in order.items if not line.taxable)
    return goods + (0 if _is_shipping_taxed(order) else order.shipping)


def tax_free_within(order: Order, payment: Payment, amount: int, lines: RefundedLines) -> int:
    """What `amount` has beyond its `lines` is shipping. With no lines, it takes its share."""
    if not lines or payment.tax_free in {0, payment.amount}:
        return payment.tax_free * amount // payment.amount
    goods = sum(each.amount for each in lines if not (each.line.paid_line or each.line).taxable)
    shipping = amount - sum(each.amount for each in lines)
    return goods + (0 if _is_shipping_taxed(order) else shipping)


def _is_shipping_taxed(order: Order) -> bool:
    if order.tax:
        return order.tax > sum(line.tax for line in order.items)
    return any(line.taxable for line in order.items)
