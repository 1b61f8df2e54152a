"""A program that knows only an order's own lines can do everything to whole sets."""

from datetime import timedelta
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.db.models import F
from django.utils import timezone

from catalog.models import SetPart
from core.errors import Invalid, WrongState
from inventory.errors import OutOfStock
from orders import services
from orders.audit.sets import differences
from orders.models import Order, OrderLine, TaxRate
from privacy.exporting import _order as exported
from shop.testing.factories import api_client, counters, make_product, make_set, make_variant
from shop.testing.shopping import audit, fresh, pay, place, post, post_order, ship
from tests.backoffice.test_roles import member_of
from tests.support import order_changes as changes
from tests.support.addresses import BERLIN


def make_shop():
    """Sets of a tee and three cards, in L and XL. Their product also sells a loose poster."""
    large, extra = changes.sizes(10, 10, price=2000)
    card = make_variant(stock=30, price=500, sku="CARD", product=make_product(title="Card"))
    product = make_product(title="Box", option_names=["Size"])
    box, other = (
        make_set(tee, (card, 3), product=product, options={"Size": size}, sku=f"BOX-{size}")
        for tee, size in [(large, "L"), (extra, "XL")]
    )
    poster = make_variant(product=product, options={"Size": "Poster"})
    return SimpleNamespace(**locals())


@pytest.fixture
def shop(db):
    yield make_shop()
    assert audit() == []


@pytest.fixture
def order(shop, customer):
    return fresh(pay(place((shop.box, 3), shop.card, customer=customer)))


@pytest.fixture
def change(order, staff_api):
    def send(route, status=201, **body):
        answer = post(staff_api, f"staff/orders/{order.pk}/{route}/", body, key=str(uuid4()))
        assert answer.status_code == status, answer.json()
        return answer.json()

    return send


def sets(order, quantity, **more):
    return [{"line": order.set_lines[0].pk, "quantity": quantity, **more}]


def contents(line):
    return [(part["variant"], part["quantity"]) for part in line["parts"]]


def test_lines_echo_what_was_ordered_and_add_up(shop, api):
    TaxRate.objects.create(country="DE", percent=19)
    placed = post_order(api, shop.card, (shop.box, 2), address=BERLIN).json()
    wanted = [{name: line[name] for name in ("variant", "quantity")} for line in placed["lines"]]
    quote = post(api, "orders/quote/", {"lines": wanted, "address": BERLIN}).json()
    for shown in (placed, quote, api.get(f"/api/v1/orders/{placed['id']}/").json()):
        card, box = shown["lines"]
        assert (box["variant"], box["quantity"], box["unit_price"]) == (shop.box.pk, 2, 3000)
        assert contents(box) == [(shop.large.pk, 2), (shop.card.pk, 6)]
        assert "parts" not in card
        assert card["tax"] + box["tax"] == shown["tax"] > 0
        assert card["total"] + box["total"] == shown["total"]
        assert sum(part["total"] for part in box["parts"]) == box["total"]


def test_a_packer_sees_no_amounts_on_the_parts(order):
    shown = api_client(member_of("Packer")).get(f"/api/v1/staff/orders/{order.pk}/").json()
    assert [("sku" in each, "total" in each) for each in shown["lines"][0]["parts"]] == [
        (True, False)
    ] * 2


def test_whole_sets_are_cancelled_shipped_and_returned_by_their_line(order, change, staff_api):
    assert change("cancellations", lines=sets(order, 1))["refunded"] == 3000
    assert change("shipments", lines=sets(order, 2))["shipments"][0]["lines"] == sets(order, 2)
    back = sets(order, 1, amount=3000, exchange_for=None)
    assert change("returns/quote", 200, lines=sets(order, 1))["lines"] == back
    return_ = change("returns", lines=sets(order, 1))
    assert return_["lines"] == staff_api.get("/api/v1/staff/returns/").json()["results"][0]["lines"]
    assert return_["lines"] == back
    services.approve_return(return_id=return_["id"], restock=True, actor="staff")
    box = fresh(order).ordered_lines[0]
    assert (box.cancelled_quantity, box.shipped_quantity, box.returned_quantity) == (1, 2, 1)


def test_an_odd_part_says_which_set_it_is_of(order, change):
    card = order.items[1]
    [parcel] = change("shipments", lines=[{"line": card.pk, "quantity": 3}])["shipments"]
    assert parcel["lines"] == [{"line": card.pk, "quantity": 3, "part_of": card.set_line_id}]
    change("returns", 400, lines=sets(order, 1))
    assert change("returns", lines=[{"line": card.pk, "quantity": 1}])["amount"] == card.unit_price


def test_a_set_is_swapped_for_its_sibling(shop, order, change):
    change("cancellations", lines=sets(order, 1))
    box = change("swaps", line=order.set_lines[0].pk, variant=shop.other.pk)["lines"][0]
    assert (box["variant"], box["sku"], box["total"]) == (shop.other.pk, "BOX-XL", 9000)
    assert contents(box) == [(shop.extra.pk, 3), (shop.card.pk, 9)]
    sold = [counters(each)[2] for each in (shop.large, shop.extra, shop.card)]
    assert sold == [0, 2, 7]


def test_only_a_set_of_the_same_shape_can_take_a_sets_place(shop, order, change):
    thin = make_set(shop.extra, (shop.card, 2), product=shop.product, options={"Size": "Thin"})
    for variant in (thin, shop.poster, shop.extra):
        change("swaps", 400, line=order.set_lines[0].pk, variant=variant.pk)
    changes.ship_some(order, line=1)
    change("swaps", 409, line=order.set_lines[0].pk, variant=shop.other.pk)


def test_a_single_item_never_becomes_a_set(shop):
    order = pay(place(shop.poster))
    with pytest.raises(Invalid):
        changes.swap(order, shop.box)
    ship(order)
    with pytest.raises(Invalid):
        changes.ask_return(order, exchange_for=shop.box)
    with pytest.raises(Invalid):
        changes.reship(order, shop.box)


def test_a_swap_that_lacks_a_part_changes_nothing(shop, order):
    place((shop.extra, 8))
    with pytest.raises(OutOfStock):
        services.swap_variant(
            order_id=order.pk,
            request_id="swap",
            line_id=order.set_lines[0].pk,
            variant_id=shop.other.pk,
            actor="staff",
        )
    assert (fresh(order).set_lines[0].sku, counters(shop.large)[2]) == ("BOX-L", 3)


def test_an_exchanged_set_comes_as_a_set_and_refunds_what_was_paid(shop, order, change):
    ship(order)
    wanted = sets(order, 2, exchange_for=shop.other.pk)
    change("returns", 400, lines=[*wanted, {"line": order.items[1].pk, "quantity": 1}])
    return_ = change("returns", lines=wanted)
    assert return_["lines"] == [wanted[0] | {"amount": 0}]
    approved = services.approve_return(return_id=return_["id"], restock=True, actor="staff")
    new = fresh(approved.exchange.new_order)
    [box] = new.ordered_lines
    assert (box.variant_id, box.quantity, box.total) == (shop.other.pk, 2, 0)
    assert [(part.variant, part.quantity) for part in box.parts] == [
        (shop.extra, 2),
        (shop.card, 6),
    ]
    lines = [services.LineUnits(box.pk, 1)]
    services.cancel_units(order_id=new.pk, request_id="one", lines=lines, actor="staff")
    assert fresh(order).refunded == 3000


def test_a_set_is_reshipped_as_it_was_sold(shop, order, change):
    ship(order)
    SetPart.objects.filter(set=shop.box, variant=shop.card).update(quantity=1)
    lines = [{"variant": shop.card.pk, "quantity": 1}, {"variant": shop.box.pk, "quantity": 2}]
    box, card = change("replacements", lines=lines, reason="Lost")["lines"]
    assert contents(box) == [(shop.large.pk, 2), (shop.card.pk, 6)]
    assert (box["variant"], box["quantity"], card["variant"]) == (shop.box.pk, 2, shop.card.pk)
    assert [line.lost_quantity for line in fresh(order).ordered_lines] == [2, 1]
    change("replacements", 400, lines=lines[1:], reason="Lost")


def test_a_part_that_has_become_a_set_is_not_sent_without_stock(shop):
    loose = make_variant(stock=None)
    order = ship(pay(place(box := make_set(shop.card, loose))))
    type(loose).objects.filter(pk=loose.pk).update(is_set=True)
    SetPart.objects.filter(variant=loose).delete()
    SetPart.objects.create(set=loose, variant=shop.large, quantity=1)
    with pytest.raises(WrongState):
        changes.reship(order, box)


def test_a_set_waits_for_the_last_of_its_parts(shop, order):
    def move(variant, days):
        services.move_ship_date(
            product_id=variant.product_id,
            request_id=str(uuid4()),
            ships_on=timezone.localdate() + timedelta(days=days),
            actor="staff",
        )
        lines = OrderLine.objects.filter(order=waiting)
        return {(line.ships_on - timezone.localdate()).days for line in lines}

    vinyl = changes.pre_order()
    waiting = pay(place(box := make_set(vinyl, shop.card)))
    assert move(vinyl, 10) == {10}
    assert move(box, 20) == move(vinyl, 5) == {20}
    assert move(box, 2) == {5}
    assert move(shop.card, 7) == {7}
    assert {line.ships_on for line in fresh(order).items} == {None}


def test_a_new_address_keeps_the_set(shop, customer):
    TaxRate.objects.create(country="DE", percent=19)
    order = place(shop.box, customer=customer, address=BERLIN)
    moved = changes.redirect(order, BERLIN | {"line1": "Torstraße 2"})
    assert [line.total for line in moved.ordered_lines] == [fresh(order).total]


def test_the_personal_data_has_the_set_with_its_parts(order):
    box, _card = exported(Order.objects.get(pk=order.pk), for_staff=False)["lines"]
    assert box["total"] == sum(part["total"] for part in box["parts"]) == 9000


@pytest.mark.parametrize(
    "damage",
    [{"quantity": 2}, {"cancelled_quantity": 1}, {"requires_shipping": True}, {"is_set": False}],
)
def test_the_audit_holds_a_set_to_its_parts(db, damage):
    order = pay(place((make_shop().box, 3)))
    OrderLine.objects.filter(order=order, is_set=True).update(**damage)
    assert {each.check for each in differences()} == {"order_sets"}


def test_the_audit_finds_money_moved_onto_a_set(db):
    order = pay(place(make_shop().box))
    OrderLine.objects.filter(pk=order.items[0].pk).update(
        unit_price=F("unit_price") - 1, total=F("total") - 1
    )
    OrderLine.objects.filter(is_set=True).update(unit_price=1, total=1)
    assert any("has its own total" in each for each in audit())
