"""Sets on an order's pages, in its mails and in the files."""

from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from backoffice.dashboard.live import on_sale
from core.outbox.delivering import deliver_to_handlers
from core.outbox.dispatching import dispatch_events
from orders import services
from orders.models import Order, Return
from orders.search.finding import with_product
from shop.testing.factories import make_set
from shop.testing.shopping import audit, fresh, pay, place, ship
from spreadsheets.orders import export_orders, import_tracking
from tests.orders.sets.test_after_the_sale import make_shop
from tests.spreadsheets.samples import as_csv, records, run
from tests.spreadsheets.samples import send as upload
from tests.support import order_changes as changes
from tests.support.buyers import tab_on
from tests.support.order_page import filled, order_url, send, told

TIMES = "\N{MULTIPLICATION SIGN}"


@pytest.fixture
def shop(db):
    yield make_shop()
    assert audit() == []


@pytest.fixture
def order(shop):
    return fresh(pay(place(shop.card, (shop.box, 2))))


def mails():
    mail.outbox.clear()
    dispatch_events()
    deliver_to_handlers()
    return [each.body for each in mail.outbox]


def test_the_receipt_has_the_set_as_it_was_bought(shop, order, admin_client):
    assert f"2 {TIMES} Box (L) 2 {TIMES} {shop.large} 6 {TIMES} Card $60.00" in tab_on(order).text
    send(admin_client, order, "swap", swap=f"{order.set_lines[0].pk}:{shop.other.pk}")
    receipt, swapped = mails()
    assert f"2 x Box (L): $60.00\n    2 x {shop.large}\n    6 x Card\n" in receipt
    assert "2 x Box from L to XL" in swapped
    page = admin_client.get(order_url(order)).text
    assert ("Box (XL)" in page, page.count('<td class="part">')) == (True, 2)


def test_a_part_on_two_lines_is_shown_once(shop):
    order = fresh(place(make_set((shop.card, 3), price=1000)))
    assert len(order.items) == 2
    assert f"3 {TIMES} Card $10.00" in tab_on(order).text


def test_a_buyer_sends_back_a_whole_set_or_one_part(shop, order):
    tab, card = tab_on(ship(order)), order.items[-1]
    box = card.set_line_id
    assert "$30.00 back for one, $60.00 for all 2" in tab.text
    assert "Send back only a part of Box (L)" in tab.text
    tab.press("Request return", **{f"line{box}": 1, f"exchange{box}": shop.other.pk})
    tab.press("Request return", **{f"line{card.pk}": 1})
    exchange, single = Return.objects.all()
    assert [each.exchange_for for each in exchange.ordered_lines] == [shop.other]
    assert single.amount == card.unit_price
    assert "Send back only a part" not in tab.text


def test_staff_cancel_reship_and_exchange_whole_sets(shop, admin_client):
    order = fresh(pay(place(shop.card, (shop.box, 4))))
    card = order.items[-1]
    box = f"units_{card.set_line_id}"
    too_many = send(admin_client, order, "cancel-units", **{box: 4, f"units_{card.pk}": 1})
    assert "Choose up to 0." in too_many.text
    asked = send(admin_client, order, "cancel-units", **{box: 1})
    assert f"This cancels 1 {TIMES} Box (L) and refunds $30.00." in asked.text
    assert box not in filled(admin_client, order, "ship")
    send(admin_client, order, "ship")
    assert told(send(admin_client, order, "reship", **{box: 1}, reason="Lost"))
    send(admin_client, order, "reship", **{f"units_{card.pk}": 1}, reason="Bent")
    assert [line.lost_quantity for line in fresh(order).items] == [0, 1, 4]
    send(admin_client, order, "return", **{box: 1, f"exchange_{card.set_line_id}": shop.other.pk})
    assert [each.exchange_for for each in Return.objects.get().ordered_lines] == [shop.other]


def test_parts_are_picked_and_their_list_ships_the_set(order):
    rows = records(run("pick_list"))
    picked = [(row["quantity"], row["set"]) for row in rows]
    assert picked == [("1", ""), ("2", "Box (L)"), ("6", "Box (L)")]
    upload(as_csv([row | {"tracking_number": "A"} for row in rows]), importer=import_tracking)
    assert fresh(order).ordered_lines[1].shipped_quantity == 2


def test_a_tracking_file_may_name_the_set(order):
    rows = [
        {"order": order.pk, "sku": "BOX-L", "quantity": 1, "tracking_number": number}
        for number in "AB"
    ]
    for _ in range(2):
        upload(as_csv(rows), importer=import_tracking)
        sent = [parcel.ordered_lines for parcel in fresh(order).shipments.all()]
        assert [(each.line.sku, each.quantity) for [each] in sent] == [("BOX-L", 1)] * 2


def test_the_export_has_a_row_for_each_part(order):
    header, *cells = export_orders()
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert sum(row["line_total"] for row in rows) == rows[0]["total"] == 65
    assert [(row["set_sku"], row["set_quantity"]) for row in rows[1:]] == [("BOX-L", 2)] * 2


def test_an_order_is_found_by_its_set_and_by_a_part(shop, order):
    for variant in (shop.box, shop.large):
        assert list(with_product(Order.objects.all(), variant.product_id)) == [order]


def test_a_buyer_hears_of_a_ship_date_only_when_their_sets_moves(shop):
    def told_after(variant, days):
        services.move_ship_date(
            product_id=variant.product_id,
            request_id=str(days),
            ships_on=timezone.localdate() + timedelta(days=days),
            actor="staff",
            notify=True,
        )
        return [f"1 x {box}" in body for body in mails()]

    pay(place(box := make_set(vinyl := changes.pre_order(), shop.card)))
    mails()
    assert told_after(box, 20) == [True]
    assert told_after(vinyl, 5) == []
    assert told_after(box, 2) == [True]


def test_checkout_shows_the_parts_beneath_the_set(shop, client, customer):
    services.set_cart_line(customer=customer, variant_id=shop.box.pk, quantity=2)
    client.force_login(customer)
    assert f"6 {TIMES} Card" in client.get("/checkout/").text


def test_the_dashboard_says_how_many_sets_can_be_made(shop, order, admin_client):
    rows = {row["id"]: row["sets"] for row in on_sale()["variants"]}
    assert (rows[shop.box.pk], rows[shop.card.pk]) == (7, None)
    assert "See its parts" in admin_client.get("/admin/").text
