"""The pick list when orders are split, pre-ordered, flagged or changed."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from orders.models import Order, OrderLine
from shop.testing.factories import make_variant
from shop.testing.racing import race
from shop.testing.shopping import fresh, pay, place, ship
from spreadsheets.orders import pick_list
from tests.spreadsheets.samples import records, run
from tests.support.addresses import BERLIN, OREGON
from tests.support.order_changes import (
    cancel_some,
    pack,
    pre_order,
    redirect,
    release_pre_orders,
    reship,
    send_back,
    ship_some,
    sizes,
    swap,
)


@pytest.fixture
def shoe():
    return make_variant(stock=50, sku="SHOE", weight_grams=100)


def listed(*options, columns=("sku", "quantity")):
    return [" ".join(row[c] for c in columns) for row in records(run("pick_list", *options))]


def test_only_units_that_are_still_to_ship_are_listed(shoe):
    order = pay(place((shoe, 5), make_variant(), make_variant()))
    cancel_some(order)
    cancel_some(order, line=1)
    ship_some(order, 2)
    ship_some(order, line=2)
    assert listed(columns=["sku", "quantity", "weight_grams"]) == ["SHOE 2 200"]
    assert (listed(), listed("--reprint")) == ([], ["SHOE 2"])


@pytest.mark.parametrize("meanwhile", [lambda order: None, ship_some], ids=["packing", "gone"])
def test_a_pre_order_is_listed_once_on_its_day(shoe, meanwhile):
    order, alone = pay(place(shoe, pre_order())), pay(place((pre_order("BOOK"), 2)))
    assert (listed(), listed("--reprint"), fresh(alone).status) == (["SHOE 1"], ["SHOE 1"], "paid")
    meanwhile(order)
    assert listed() == []
    release_pre_orders()
    assert listed("--dry-run") == ["VINYL 1", "BOOK 2"]
    one, other = race([listed, listed])
    assert (sorted(one + other), listed()) == (["BOOK 2", "VINYL 1"], [])


def test_packing_by_hand_takes_only_what_is_due_off_the_list(shoe):
    pack(pay(place(shoe, pre_order())))
    assert (listed(), listed("--reprint")) == ([], ["SHOE 1"])
    release_pre_orders()
    assert listed() == ["VINYL 1"]


def test_a_line_that_is_delayed_after_picking_comes_back_on_its_new_day(shoe, monkeypatch):
    pay(place(shoe))
    listed()
    later = timezone.localdate() + timedelta(days=7)
    OrderLine.objects.update(ships_on=later)
    assert (listed(), listed("--reprint")) == ([], [])
    monkeypatch.setattr(timezone, "localdate", lambda: later)
    assert (listed(), listed()) == (["SHOE 1"], [])


def test_a_repeated_request_gets_only_its_own_lines(shoe):
    pay(place(shoe, pre_order()))
    listed()
    release_pre_orders()
    request = {"actor": "staff", "request_id": uuid4()}
    for _ in range(2):
        assert [row[1] for row in pick_list(**request).rows] == ["sku", "VINYL"]


def test_a_flagged_order_is_named_and_waits_until_it_is_cleared(shoe):
    order = pay(place(shoe))
    pay(place((shoe, 2)))
    flag = Order.objects.filter(pk=order.pk).update
    flag(flag="disputed")
    named = [f"{order}: Disputed. It waits until its flag is cleared."]
    assert pick_list(actor="", dry_run=True).left_out == named
    picked = pick_list(actor="staff", limit=1)
    assert ([row[4] for row in picked.rows], picked.left_out) == (["quantity", 2], named)
    flag(flag="")
    assert listed() == ["SHOE 1"]
    flag(flag="disputed")
    assert (listed("--reprint"), pick_list(actor="", reprint=True).left_out) == (["SHOE 2"], named)


@pytest.mark.parametrize(
    ("change", "row"),
    [
        (lambda order, size: swap(order, size), "XL 2 Berlin true"),
        (lambda order, size: cancel_some(order), "L 1 Berlin true"),
        (lambda order, size: redirect(order, OREGON, by_staff=True), "L 2 Portland true"),
        (lambda order, size: ship_some(order), "L 1 Berlin "),
    ],
)
def test_a_change_after_picking_is_marked_on_the_reprint_and_not_picked_again(change, row):
    large, larger = sizes(5, 5)
    order = pay(place((large, 2), address=BERLIN))
    listed()
    change(order, larger)
    columns = ["options", "quantity", "city", "changed_since_picking"]
    assert (listed(), listed("--reprint", columns=columns)) == ([], [row])


def test_the_dashboard_counts_sales_and_agrees_with_the_pick_list(shoe, admin_client):
    lost = pay(place((shoe, 3)))
    cancel_some(lost)
    reship(ship(lost), shoe)
    pack(pay(place(shoe)))
    pay(place(pre_order()))
    pay(place(make_variant(requires_shipping=False)))
    Order.objects.filter(pk=pay(place(shoe)).pk).update(flag="disputed")
    page = admin_client.get("/admin/")
    assert (page.context["sales"]["orders"], page.context["sales"]["revenue"]) == (5, 6000)
    assert page.context["to_ship"] == {"to_pick": 1, "being_packed": 1}
    assert len(listed("--dry-run")) == len(listed("--reprint")) == 1
    assert "Waiting for the pick list" in page.text


def test_the_orders_export_ends_with_what_became_of_the_units_and_disputes(shoe):
    order = pay(place((shoe, 6)))
    cancel_some(order, 2)
    ship_some(order, 3)
    send_back(order)
    [row] = records(run("export_orders"))
    counts = {"shipped_quantity": "3", "cancelled_quantity": "2", "returned_quantity": "1"}
    of_sets = dict.fromkeys(["set", "set_sku", "set_quantity"], "")
    assert list(row.items())[-7:] == [*counts.items(), ("disputed", "0.00"), *of_sets.items()]
