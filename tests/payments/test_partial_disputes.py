"""A buyer who disputes one unit's price and also gives the unit up gets that price once."""

import pytest
from django.test import Client

from orders.after_sale import unshipped_units
from orders.changes.cancel_units import price_cancellation
from shop.testing.shopping import fresh, post
from tests.payments.sales import owed, refunded_taxes
from tests.support.admin import act
from tests.support.order_changes import ask_return, cancel_some, send_back, ship_some
from tests.support.order_page import order_url

pytestmark = pytest.mark.parametrize("gateway", ["sandbox"], indirect=True)
UNIT = 2375

each_way_back = pytest.mark.parametrize("give_back", [send_back, cancel_some])


@pytest.fixture(autouse=True)
def half_is_shipped(sale):
    ship_some(sale.order, 2)


@each_way_back
@pytest.mark.parametrize(
    ("disputed", "sent"), [(UNIT, [UNIT]), (1000, [1375, UNIT]), (3000, [1750])]
)
def test_a_lost_one_counts_against_the_next_units(sale, give_back, disputed, sent):
    sale.end_dispute(sale.dispute(disputed), "lost")
    for _ in range(2):
        give_back(sale.order)
    assert sale.books() == [9500, -disputed, *(-each for each in sent)]
    assert sum(refunded_taxes()) == sum(sent) // 5


@each_way_back
@pytest.mark.parametrize("ending", ["won", "lost"])
def test_an_open_one_holds_the_refund_back_until_it_is_won(sale, give_back, ending):
    dispute = sale.dispute(UNIT)
    give_back(sale.order)
    assert owed() == []
    sale.end_dispute(dispute, ending)
    assert (sum(sale.books()), owed()) == (9500 - UNIT, [])


def test_staff_pay_as_well_with_goodwill(sale):
    sale.end_dispute(sale.dispute(UNIT), "lost")
    send_back(sale.order)
    sale.goodwill(UNIT)
    send_back(sale.order)
    assert sale.books() == [9500, -UNIT, -UNIT, -UNIT]


def test_buyers_and_staff_are_told_what_will_be_sent(sale, api, admin_client):
    order, client = fresh(sale.order), Client()
    sale.end_dispute(sale.dispute(1000), "lost")
    route = f"orders/{order.pk}/returns/quote/"
    one = {"lines": [{"line": order.items[0].pk, "quantity": 1}]}
    client.force_login(order.customer)
    assert post(api, route, one).json()["refund"] == 1375
    assert "$13.75" in client.get(f"/orders/{order.pk}/").text
    assert price_cancellation(order, unshipped_units(order)) == 3750

    return_, _ = ask_return(order)
    assert post(api, route, one).json()["refund"] == UNIT
    assert "$13.75" in client.get(f"/orders/{order.pk}/").text
    assert "$10.00, which is counted against" in admin_client.get(order_url(order)).text
    told = act(admin_client, "/admin/orders/return/", "approve", return_)
    assert told[0].startswith("$13.75 was sent")
