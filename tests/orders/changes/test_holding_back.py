"""A flag keeps goods from leaving, and a waiting replacement follows its original."""

import pytest

from orders import services
from shop.testing.shopping import fresh, pay, place, post, ship
from spreadsheets.orders.picking import pick_list
from tests.support.addresses import BERLIN
from tests.support.order_changes import (
    cancel_some,
    pack,
    redirect,
    refund,
    reship,
    send_back,
    ship_some,
    sizes,
)
from tests.support.reversals import dispute, refund_at_the_gateway

NEXT_DOOR = BERLIN | {"line1": "Torstraße 2"}


@pytest.fixture
def large():
    return sizes(9)[0]


@pytest.fixture
def order(large):
    return pay(place((large, 2), address=BERLIN))


def send(staff_api, order, route, **body):
    if route == "shipments":
        body["lines"] = [{"line": order.items[0].pk, "quantity": 1}]
    return post(staff_api, f"staff/orders/{order.pk}/{route}/", body, key="k")


def picked():
    rows, left_out = pick_list(actor="staff")
    return [row[0] for row in list(rows)[1:]], left_out


each_route = pytest.mark.parametrize("route", ["pack", "ship", "shipments"])


@each_route
@pytest.mark.parametrize("of_replacement", [False, True])
def test_a_disputed_order_goes_only_despite_its_flag(
    staff_api, order, large, route, of_replacement
):
    waiting = reship(ship(order), large)[0] if of_replacement else order
    dispute(order)
    for body in ({}, {"despite_flag": False}):
        refused = send(staff_api, waiting, route, **body)
        assert (refused.status_code, refused.json()["code"]) == (409, "wrong_state")
    assert fresh(waiting).status == "paid"
    sent = send(staff_api, waiting, route, despite_flag=True).json()
    assert sent["status"] in {"packing", "shipped"}
    assert "Went ahead despite the flag: Disputed." in [each["text"] for each in sent["timeline"]]


@pytest.mark.parametrize("route", ["ship", "shipments"])
def test_a_later_flag_does_not_refuse_the_retry_of_a_parcel(staff_api, order, route):
    send(staff_api, order, route)
    dispute(order)
    assert send(staff_api, order, route).status_code == 200
    assert order.shipments.count() == 1


@pytest.mark.parametrize("cleared_on", [0, 1], ids=["original", "replacement"])
def test_replacements_wait_until_the_flag_is_cleared(staff_api, order, large, cleared_on):
    earlier, _ = reship(ship(reship(ship(order), large)[0]), large)
    refund_at_the_gateway(order, 100)
    later, _ = reship(order, large)
    assert [fresh(each).flag for each in (earlier, later)] == ["refunded_outside"] * 2
    listed, left_out = picked()
    assert (listed, len(left_out)) == ([], 2)

    route = f"staff/orders/{[order, later][cleared_on].pk}/flag/"
    shown = staff_api.get(f"/api/v1/{route}").json()
    assert [each["amount"] for each in shown["refunds"]] == [100]
    post(staff_api, f"{route}clear/", {"version": shown["version"]})
    assert (fresh(order).flag, picked()) == ("", ([earlier.pk, later.pk], []))


def test_a_warehouse_that_polls_hears_of_a_replacements_flag(order, large):
    new, _ = reship(ship(order), large)
    dispute(order)
    assert fresh(new).updated_at > new.updated_at


def test_an_order_that_staff_refunded_in_full_stays_off_the_pick_list(staff_api, order):
    refund(order, 1999)
    assert fresh(order).flag == ""
    refund(order, 1)
    listed, [left_out] = picked()
    assert (listed, "Refunded in full" in left_out) == ([], True)
    assert send(staff_api, order, "ship").status_code == 409
    services.clear_flag(order_id=order.pk, actor="staff")
    cancel_some(order)
    assert picked() == ([order.pk], [])


@pytest.mark.parametrize("take_the_rest", [cancel_some, lambda o: (ship_some(o), send_back(o))])
def test_so_does_one_whose_last_money_went_with_other_units(order, take_the_rest):
    refund(order, 1000)
    take_the_rest(order)
    assert fresh(order).flag == "refunded"


@pytest.mark.parametrize("refund_first", [False, True])
def test_so_does_the_replacement_of_a_parcel_that_was_also_refunded(order, large, refund_first):
    steps = [lambda: reship(order, large), lambda: refund(order, 2000)]
    ship(order)
    for step in reversed(steps) if refund_first else steps:
        step()
    assert order.replacements.get().new_order.flag == "refunded"


def test_a_full_refund_flags_nothing_when_nothing_waits(order):
    refund(ship(order), 2000)
    assert fresh(order).flag == ""


def test_a_waiting_replacement_moves_with_its_original(order, large):
    ship_some(order)
    gone = ship(reship(order, large)[0])
    waiting = pack(reship(gone, large)[0])
    redirect(order, NEXT_DOOR, by_staff=True)
    assert (fresh(gone).address, fresh(waiting).address) == (BERLIN, NEXT_DOOR)
    assert waiting.items[0].picked.changed
