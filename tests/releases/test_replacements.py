"""Replacements that a release made learn which paid lines they stand for."""

import pytest

from core.errors import Invalid
from orders.models import Order, StaffNote
from shop.testing.shopping import audit, ship
from tests.releases import RELEASES
from tests.releases import small_shop as shop
from tests.support.order_changes import ask_return, cancel_rest, refunds, send_back

pytestmark = [
    pytest.mark.parametrize("upgrade", RELEASES[1:], indirect=True),
    pytest.mark.usefixtures("upgraded_shop"),
    pytest.mark.direct_connection,
]


def last_replacement(order):
    return Order.objects.filter(replaces__paid_order=order).latest("pk")


def test_exchanges_reships_and_chains_refund_what_was_paid():
    for name in ["exchanged", "exchange-waiting", "reshipped", "exchanged-then-lost"]:
        order = shop.order(name)
        [line], new = order.items, last_replacement(order)
        (send_back if new.has_shipped_units else cancel_rest)(new)
        assert refunds(order) == [line.total // line.quantity], name
    with pytest.raises(Invalid, match=r"1 of .* can be returned"):
        ask_return(shop.order("reshipped"), 2)
    assert audit() == []


def test_a_reship_of_other_goods_is_listed_and_leaves_the_paid_unit_with_its_buyer():
    order = shop.order("reshipped-other-goods")
    gift = last_replacement(order)
    [note] = StaffNote.objects.filter(author="system")
    assert (note.order, note.text.startswith(f"Order {gift.pk} sent goods")) == (order, True)
    send_back(ship(gift))
    send_back(order)
    assert (refunds(order), audit()) == ([order.items[0].total], [])
