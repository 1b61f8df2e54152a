"""Keys and postal codes that an earlier release stored go on matching the addresses they meant."""

import pytest

from core.idempotency import fingerprint
from drops.models import Entry
from orders.errors import LimitReached
from orders.models import OrderIdentity, ShippingMethod, TaxRate
from orders.pricing.rates import stray_surcharges, stray_tax_rates
from shop.testing.factories import make_variant
from shop.testing.shopping import place
from tests.orders.limits.test_one_per_person import limited
from tests.support.addresses import BERLIN, NEW_YORK
from tests.support.candidates import enter, open_raffle
from tests.support.migrating import migrated_back_to

pytestmark = pytest.mark.direct_connection

FLAT = NEW_YORK | {"line1": "1/23 Test Street", "postal_code": "10001-2062"}
OLD_KEY = "US 100012062 123teststreet"
RIGA = BERLIN | {"country": "LV", "postal_code": "1010"}


def test_stored_keys_and_codes_are_written_anew():
    sold, raffled = limited("address"), limited("address")
    place(sold, address=FLAT)
    enter(raffle := open_raffle(raffled), raffled, address=FLAT)
    OrderIdentity.objects.update(address=fingerprint(f"address {OLD_KEY}"))
    Entry.objects.update(address_key=OLD_KEY)
    method = ShippingMethod.objects.create(name="Post", price=0)
    method.surcharges.create(country="LV", postal_from="10", postal_to="11", amount=100)
    for country, prefix in [("LV", "10"), ("DE", "DE20"), ("DE", "20")]:
        TaxRate.objects.create(country=country, postal_prefix=prefix, percent=10)

    with migrated_back_to(
        ("orders", "0021_limits_of_lines"), ("drops", "0005_commitments_and_networks")
    ):
        pass

    same_door = {"address": FLAT | {"postal_code": "10001"}, "shipping_method": method.pk}
    with pytest.raises(LimitReached):
        place(sold, **same_door)
    with pytest.raises(LimitReached):
        enter(raffle, raffled, **same_door)
    assert place(make_variant(), address=RIGA, shipping_method=method.pk).total == 1210
    assert [str(rate) for rate, _why in stray_tax_rates()] == ["DE DE20 10%"]
    assert list(stray_surcharges()) == []
