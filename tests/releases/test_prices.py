import json

import pytest

from shop.testing.shopping import audit
from tests.releases import RECORDS, RELEASES
from tests.releases.prices import take_prices

# These were sold without the tax that they could owe. The coupon of 40.01 makes a pin free.
NOW_REFUSED = [
    "no shipping, nowhere, a pin, no coupon",
    "no shipping, nowhere, a pin, 15%",
    "no shipping, nowhere, mixed, no coupon",
    "no shipping, nowhere, mixed, 15%",
    "no shipping, nowhere, mixed, 40.01 off",
]
NEEDS_ADDRESS = [400, {"address": ["We need your address to work out the tax."]}]


@pytest.mark.parametrize("release", RELEASES)
def test_orders_cost_what_they_did_unless_they_escaped_tax(release):
    recorded = json.loads((RECORDS / release / "prices.json").read_text())["orders"]
    assert {recorded[case][0] for case in NOW_REFUSED} == {"pending"}
    assert take_prices() == recorded | dict.fromkeys(NOW_REFUSED, NEEDS_ADDRESS)
    assert audit() == []
