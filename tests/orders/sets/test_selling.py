"""A set in the cart, on pages, in a drop and under a shop's own rules."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.errors import NotOnSale
from catalog.services import add_variant, update_product
from core.errors import Invalid, WrongState
from drops.services import update_drop
from inventory.errors import OutOfStock
from operations.drop_check import check_drop
from orders import services
from orders.cart.lines import add_to_cart
from orders.cart.reorder import refill_cart
from orders.errors import LimitReached
from orders.placing.prepare import quote_order
from shop.testing.factories import counters, make_product, make_set, make_variant
from shop.testing.shopping import ADDRESS, audit, expire, fresh, pay, place
from tests.support import candidates
from tests.support.drops import days, drop_of
from waiting_room.errors import NotAdmitted
from waiting_room.services import join

DRAFTS = []


def variant_of(stock=10, **product):
    return make_variant(stock=stock, product=make_product(**product))


def page_of(variant):
    return Client().get(f"/products/{variant.product.handle}/").text


def test_the_cart_counts_a_sets_parts(customer):
    card = variant_of(limit_per_customer=3)
    add_to_cart(customer=customer, variant_id=make_set((card, 2)).pk, quantity=1)
    with pytest.raises(LimitReached, match="Your cart has 2 already"):
        add_to_cart(customer=customer, variant_id=make_set((card, 2)).pk, quantity=1)
    add_to_cart(customer=customer, variant_id=card.pk, quantity=1)
    with pytest.raises(OutOfStock, match="only 1 left"):
        add_to_cart(customer=customer, variant_id=make_set((variant_of(3), 2)).pk, quantity=2)


def test_ordering_again_puts_the_set_in_the_cart(customer):
    card = make_variant()
    bundle = make_set((card, 2))
    expire(order := place((bundle, 2), card, customer=customer))
    refill_cart(customer=customer, order=fresh(order))
    assert dict(services.get_cart(customer=customer).lines) == {bundle.pk: 2, card.pk: 1}


@pytest.mark.parametrize("hidden", [{"status": "draft"}, {"announced_at": days(1)}])
def test_nothing_names_a_secret_part(customer, hidden):
    secret = variant_of(0, title="Surprise", limit_per_order=1, buyers="verified", **hidden)
    bundle = make_set(variant_of(title="Album"), (secret, 2))
    page = page_of(bundle)
    assert ("Album" in page, "Surprise" in page, "Buy now" in page) == (True, False, False)
    for attempt in [
        lambda: place(bundle),
        lambda: add_to_cart(customer=customer, variant_id=bundle.pk, quantity=1),
        lambda: quote_order(customer=customer, lines=[services.Line(bundle.pk, 1)]),
    ]:
        with pytest.raises(NotOnSale, match="This product is not on sale"):
            attempt()


def test_the_page_tells_of_parts_their_date_and_held_units():
    day = timezone.localdate() + timedelta(days=9)
    card = variant_of(4, title="Card", status="in_sets", ships_on=day)
    bundle = make_set((card, 2))
    for words in ["2 \N{MULTIPLICATION SIGN} Card", "Only 2 left", "Pre-order", "PreOrder"]:
        assert words in page_of(bundle)
    assert card.product.handle not in page_of(bundle)
    place((bundle, 2))
    update_product(product_id=bundle.product_id, tags="read again")
    assert "All held" in page_of(bundle)


def test_a_stopped_set_leaves_the_other_options_on_sale():
    album = make_variant(options={"Kind": "Plain"})
    bundle = make_set(
        album, variant_of(paused=True), product=album.product, options={"Kind": "Box"}
    )
    page = page_of(album)
    assert "Buy now" in page
    assert f'value="{bundle.pk}" required disabled' in page
    assert f'value="{album.pk}" required>' in page


def test_the_way_to_a_turn_is_never_a_part_without_a_page():
    card = variant_of(status="in_sets")
    drop_of(bundle := make_set(card), card, admit_per_minute=1)
    with pytest.raises(NotAdmitted) as refusal:
        place(bundle)
    assert refusal.value.extra["product"] == bundle.product_id


def test_a_sets_page_leads_to_the_queue_of_its_part():
    album = variant_of(admit_per_minute=1)
    assert f'formaction="/queue/{album.product_id}/' in page_of(make_set(album))


def test_raffles_and_waitlists_refuse_sets(customer):
    card = make_variant()
    bundle = make_set(card)
    with pytest.raises(Invalid, match="cannot be raffled"):
        candidates.open_raffle(bundle)
    with pytest.raises(Invalid, match="cannot have a waitlist"):
        update_product(product_id=bundle.product_id, waitlist=True)
    with pytest.raises(WrongState, match="sets have no waitlist"):
        candidates.join(bundle, customer)
    candidates.open_raffle(raffled := make_variant())
    for each in [raffled, variant_of(waitlist=True)]:
        with pytest.raises(Invalid, match="cannot have a set"):
            add_variant(
                product_id=each.product_id, actor="a", price=1, parts=[{"variant": card.pk}]
            )


def test_a_set_leaves_a_waitlists_unit_alone(customer):
    card = variant_of(1, waitlist=True)
    held = place(card)
    candidates.join(card, customer)
    services.cancel_order(customer=held.customer, order_id=held.pk)
    with pytest.raises(OutOfStock, match="waitlist"):
        place(make_set(card))


@pytest.mark.parametrize("gone", [None, "stock", "limit"])
def test_late_money_takes_all_parts_again_or_none(customer, gone):
    album, card = variant_of(1, limit_per_customer=1), variant_of(2, status="in_sets")
    late = pay(place(make_set(album, (card, 2)), customer=customer), "lost")
    expire(late)
    if gone == "stock":
        place(make_set(card))
    elif gone:
        place(make_set(make_variant(product=album.product)), customer=customer)
    services.reconcile_payments()
    assert (fresh(late).status, fresh(late).refunded) == (
        ("expired", 3000) if gone else ("paid", 0)
    )
    assert (counters(album)[2], counters(card)[2]) == ((0, 0) if gone else (1, 2))
    assert audit() == []


def test_a_shops_rule_sees_the_set_and_its_parts(settings):
    settings.SHOP_ORDER_RULES = [f"{__name__}.note_draft"]
    bundle = make_set((card := make_variant(), 2))
    order = place((bundle, 3), address=ADDRESS)
    draft = DRAFTS.pop()
    assert [(e.variant_id, e.quantity) for e in draft.lines] == [(bundle.pk, 3), (card.pk, 6)]
    assert [e.variant_id for e in draft.goods] == [card.pk]
    moved = {**ADDRESS, "line1": "2 High Street"}
    services.change_order_address(customer=order.customer, order_id=order.pk, address=moved)
    assert (DRAFTS[-1].lines, DRAFTS[-1].goods) == (draft.lines, draft.goods)


def note_draft(draft):
    DRAFTS.append(draft)


def test_sets_add_two_statements_to_an_order(customer):
    def statements(*wanted):
        with CaptureQueriesContext(connection) as made:
            place(*wanted, customer=customer)
        return len(made)

    cards = [make_variant() for _ in range(3)]
    statements(*cards)
    assert statements(make_set(*cards), make_set(*cards)) == statements(*cards) + 2


def findings(drop):
    found = {each.code for each in check_drop(drop, mail_was_tested=True)}
    return {code for code in found if code.startswith("set_")} | found & {
        "unpublished",
        "uncounted",
        "no_stock",
    }


@pytest.mark.parametrize(
    ("part", "found"),
    [
        ({}, set()),
        ({"stock": 1}, {"no_stock"}),
        ({"status": "draft"}, {"set_part"}),
        ({"sale_starts_at": days(3)}, {"set_part"}),
        ({"limit_per_customer": 1}, {"set_limit"}),
    ],
)
def test_the_drop_check_looks_at_parts(part, found):
    assert findings(drop_of(make_set((variant_of(**part), 2)), starts_at=days(1))) == found


def test_the_drop_check_finds_a_set_over_the_drops_limit():
    card = variant_of(status="in_sets")
    drop = drop_of(make_set((card, 2)), card, starts_at=days(1), limit_per_customer=1)
    assert findings(drop) == {"set_drop_limit"}


def test_a_part_taken_out_of_a_secret_drop_stays_secret():
    card, other = variant_of(title="Surprise", status="in_sets"), make_variant()
    drop = drop_of(card, other, announced_at=days(1), starts_at=days(2))
    update_drop(drop_id=drop.pk, products=[other.product_id])
    assert "Surprise" not in page_of(make_set(card))


def test_a_room_hears_of_a_set_in_the_units_that_it_counts(customer, monkeypatch):
    album, card = make_variant(), variant_of(status="in_sets")
    boxes = [make_set((card, 3)), make_set((album, 2), card)]
    drop_of(*boxes, album, card, admit_per_minute=60)
    heard = []
    monkeypatch.setattr("orders.limits.turns.report_orders", heard.extend)
    join(customer_id=customer.pk, product_id=boxes[0].product_id)
    place(*boxes, customer=customer)
    assert [each.units for each in heard] == [1, 2]
