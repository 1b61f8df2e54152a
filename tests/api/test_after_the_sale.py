from datetime import date, timedelta
from functools import partial

import pytest
from django.utils import timezone

from orders.models import Order, OrderLine, Return, Shipment
from shop.testing.factories import api_client, counters, make_product, make_staff, make_variant
from shop.testing.shopping import audit, fresh, pay, place, post, post_order, ship
from tests.support.addresses import BERLIN, OREGON
from tests.support.database import statements, statements_of
from tests.support.held_offers import charge_for_delivery


@pytest.fixture
def sizes():
    product = make_product(limit_per_customer=3)
    return [make_variant(product=product, options={"Size": size}) for size in ("L", "XL")]


@pytest.fixture
def order(customer, sizes):
    return pay(place((sizes[0], 3), customer=customer, address=BERLIN))


def units(order, quantity=1, **more):
    return [{"line": order.items[0].pk, "quantity": quantity, **more}]


def change(client, order, route, key="k", **body):
    return post(client, f"staff/orders/{order.pk}/{route}/", body, key=key)


def shown(client, route):
    return client.get(f"/api/v1/{route}/").json()


def bodies(order, sizes):
    """For each route, a body and one that differs from it."""
    lost = {"lines": [{"variant": sizes[0].pk, "quantity": 1}], "reason": "Lost"}
    swap = {"line": order.items[0].pk, "variant": sizes[1].pk}
    return {
        "refunds": ({"amount": 100, "reason": "Late"}, {"amount": 200, "reason": "Late"}),
        "swaps": (swap, {**swap, "variant": sizes[0].pk}),
        "replacements": (lost, {**lost, "reason": "Torn"}),
        **dict.fromkeys(
            ["shipments", "cancellations", "returns"],
            ({"lines": units(order)}, {"lines": units(order, 2)}),
        ),
    }


@pytest.mark.parametrize(
    "route", ["refunds", "swaps", "replacements", "shipments", "cancellations", "returns"]
)
def test_a_change_needs_a_key_and_is_made_once(staff_api, order, sizes, route):
    body, other = bodies(order, sizes)[route]
    if route in {"returns", "replacements"}:
        ship(order)
    unkeyed = change(staff_api, order, route, key=None, **body)
    assert list(unkeyed.json()["errors"]) == ["Idempotency-Key"]
    assert change(staff_api, order, route).status_code == 400

    first, again = (change(staff_api, order, route, **body) for _ in range(2))

    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json()
    assert change(staff_api, order, route, **other).status_code == 422
    assert audit() == []


def test_a_refund_is_capped_by_what_is_left(staff_api, order):
    assert (
        change(staff_api, order, "refunds", amount=1000, reason="Late").json()["refunded"] == 1000
    )

    refused = change(staff_api, order, "refunds", key="2", amount=2001, reason="Late")

    assert (refused.status_code, list(refused.json()["errors"])) == (400, ["amount"])
    assert change(staff_api, order, "cancel").json()["refunded"] == 3000


def test_cancelled_units_are_refunded_and_counted(staff_api, order, sizes):
    answer = change(staff_api, order, "cancellations", lines=units(order, 2)).json()

    assert (answer["status"], answer["refunded"]) == ("paid", 2000)
    assert answer["lines"][0]["cancelled_quantity"] == 2
    assert counters(sizes[0]) == (10, 0, 1, 0)


def test_a_swap_keeps_the_price_and_needs_stock(staff_api, order, sizes):
    scarce = make_variant(product=sizes[0].product, stock=2)
    line = order.items[0].pk
    refused = change(staff_api, order, "swaps", line=line, variant=scarce.pk).json()
    assert refused["lines"] == [{"variant": scarce.pk, "requested": 3, "available": 2}]

    answer = change(staff_api, order, "swaps", line=line, variant=sizes[1].pk).json()

    assert (answer["lines"][0]["variant"], answer["total"]) == (sizes[1].pk, 3000)


def test_the_buyer_sees_each_parcel_and_its_link(api, staff_api, order, settings):
    settings.SHOP_CARRIERS = {"Owl": "https://owl.example/{number}"}
    first = change(staff_api, order, "shipments", lines=units(order), carrier="Owl").json()
    assert (first["status"], first["lines"][0]["shipped_quantity"]) == ("packing", 1)
    parcel = f"/api/v1/staff/orders/{order.pk}/shipments/{first['shipments'][0]['id']}/"
    corrected = staff_api.patch(parcel, {"tracking_number": "A1"}).json()
    assert corrected["shipments"][0]["tracking_number"] == "A1"

    last = change(staff_api, order, "ship", carrier="Bike", tracking_number="B2").json()

    parcels = shown(api, f"orders/{order.pk}")["shipments"]
    assert (last["status"], last["shipments"]) == ("shipped", parcels)
    assert [(p["lines"], p["carrier"], p["tracking_url"]) for p in parcels] == [
        (units(order, 1), "Owl", "https://owl.example/A1"),
        (units(order, 2), "Bike", ""),
    ]


def test_a_parcel_is_found_only_under_its_own_order(staff_api, order):
    parcel = ship(pay(place(make_variant()))).shipments.get()
    route = f"/api/v1/staff/orders/{order.pk}/shipments/{parcel.pk}/"
    assert staff_api.patch(route, {"tracking_number": "A1"}).status_code == 404


def test_a_packer_ships_without_amounts_and_changes_nothing_else(order, sizes):
    packer = api_client(make_staff(["orders.fulfil_order"]))
    Order.objects.update(flag="disputed")
    OrderLine.objects.update(ships_on=date(2030, 5, 1))
    assert shown(packer, f"staff/orders/{order.pk}")["flag"] == "disputed"
    Order.objects.update(flag="")

    answer = change(packer, order, "shipments", lines=units(order))

    assert answer.json()["shipments"][0]["lines"] == units(order)
    assert answer.json()["lines"][0]["ships_on"] == "2030-05-01"
    assert not any(word in answer.text for word in ('total"', 'amount"', 'price"', 'refunded"'))
    for route in ["refunds", "swaps", "replacements", "cancellations", "returns", "returns/quote"]:
        assert change(packer, order, route).status_code == 403
    assert packer.patch(f"/api/v1/staff/orders/{order.pk}/", {"address": OREGON}).status_code == 403


def test_a_replacement_and_its_original_name_each_other(staff_api, order, sizes):
    body, _ = bodies(order, sizes)["replacements"]

    new = change(staff_api, ship(order), "replacements", **body).json()

    assert (new["status"], new["total"], new["origin"]) == ("paid", 0, "reship")
    original = shown(staff_api, f"staff/orders/{order.pk}")
    assert (new["replaces"], new["replacements"]) == (order.pk, [])
    assert (original["replaces"], original["replacements"]) == (None, [new["id"]])


def test_staff_move_an_order_until_it_is_shipped(api, staff_api, customer):
    method, _ = charge_for_delivery()
    order = pay(place(make_variant(), customer=customer, address=BERLIN, shipping_method=method.pk))
    change(staff_api, order, "pack")
    route, moved = f"/api/v1/staff/orders/{order.pk}/", {"address": OREGON, "keep_total": True}
    assert api.patch(f"/api/v1/orders/{order.pk}/", moved).json()["code"] == "wrong_state"
    assert staff_api.patch(route, {"address": OREGON}).json()["code"] == "price_changed"

    assert staff_api.patch(route, moved).json()["total"] == 1650

    assert fresh(ship(order)).address == OREGON
    assert staff_api.patch(route, {**moved, "address": BERLIN}).json()["code"] == "wrong_state"
    assert audit() == []


def test_an_approved_exchange_names_its_order(api, staff_api, order, sizes):
    body = {"lines": units(ship(order), exchange_for=sizes[1].pk)}
    asked = post(api, f"orders/{order.pk}/returns/", body, key="k").json()
    assert (asked["amount"], asked["exchange_order"]) == (0, None)
    assert asked["lines"] == units(order, amount=0, exchange_for=sizes[1].pk)

    approved = post(staff_api, f"staff/returns/{asked['id']}/approve/").json()

    assert shown(api, f"orders/{order.pk}/returns")["results"] == [approved]
    new = shown(api, f"orders/{approved['exchange_order']}")
    assert (new["origin"], new["lines"][0]["variant"]) == ("exchange", sizes[1].pk)
    assert shown(api, f"orders/{order.pk}")["lines"][0]["returned_quantity"] == 1


def test_one_line_cannot_be_both_exchanged_and_refunded_in_a_return(api, order, sizes):
    lines = [*units(ship(order), exchange_for=sizes[1].pk), *units(order)]
    refused = post(api, f"orders/{order.pk}/returns/", {"lines": lines}, key="k")
    assert list(refused.json()["errors"]) == ["lines.1.exchange_for"]


def test_a_quote_says_what_a_return_would_refund(api, staff_api, order):
    change(staff_api, ship(order), "refunds", amount=1500, reason="Late")

    quote = post(api, f"orders/{order.pk}/returns/quote/", {"lines": units(order, 2)}).json()

    assert (quote["amount"], quote["refund"]) == (2000, 1500)
    assert quote["lines"] == units(order, 2, amount=2000, exchange_for=None)
    assert not Return.objects.exists()
    change(staff_api, order, "returns", lines=units(order))
    assert change(staff_api, order, "returns/quote", lines=units(order)).json()["refund"] == 500


@pytest.mark.parametrize(("route", "status"), [("returns", 201), ("returns/quote", 200)])
def test_the_return_window_binds_only_the_buyer(api, staff_api, order, settings, route, status):
    settings.SHOP_RETURN_DAYS = 14
    body = {"lines": units(ship(order))}
    Shipment.objects.update(created_at=timezone.now() - timedelta(days=15))

    assert post(api, f"orders/{order.pk}/{route}/", body, key="k").json()["code"] == "wrong_state"
    assert change(staff_api, order, route, **body).status_code == status


def test_placing_and_paying_do_not_look_for_parcels(api):
    variant = make_variant()
    with statements() as sql:
        placed = post_order(api, variant).json()
        paid = post(api, f"orders/{placed['id']}/pay/", {"token": "ok"}).json()
    assert placed["shipments"] == paid["shipments"] == []
    assert not [each for each in sql if "orders_shipment" in each or "orders_replacement" in each]


def test_lists_ask_nothing_for_each_order(api, staff_api, customer):
    def exchange_one():
        variant = make_variant()
        order = ship(pay(place(variant, customer=customer)))
        asked = change(staff_api, order, "returns", lines=units(order, exchange_for=variant.pk))
        post(staff_api, f"staff/returns/{asked.json()['id']}/approve/")

    def costs():
        lists = [(api, "orders"), (staff_api, "staff/orders"), (staff_api, "staff/returns")]
        return [statements_of(partial(client.get, f"/api/v1/{route}/")) for client, route in lists]

    exchange_one()
    before = costs()
    exchange_one()
    exchange_one()
    assert costs() == before
