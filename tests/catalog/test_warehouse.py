from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from threading import Event

import pytest
from django.db import connection, transaction
from django.utils import timezone

from catalog.models import Variant
from catalog.services import update_variant
from catalog.stock import start_counting
from catalog.warehouse import counted_variants
from inventory import polling
from inventory.models import COUNTERS, LedgerEntry, Stock
from shop.testing.factories import api_client, counters, make_customer, make_product, make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import audit, cancel, pay, place, post, ship
from tests.spreadsheets.samples import HEADER, send
from tests.support.database import statements_of

STOCK, LEDGER = "/api/v1/staff/stock/", "/api/v1/staff/stock/ledger/"


def skus(client, **filters):
    return [row["sku"] for row in client.get(STOCK, filters).json()["results"]]


def causes(client, **filters):
    return [row["cause"] for row in client.get(LEDGER, filters).json()["results"]]


def adjust(client, *lines, key="k"):
    return post(client, "staff/stock/adjustments/", {"lines": lines, "reason": "Count"}, key=key)


@contextmanager
def slow_order(variant):
    """An order that has written its ledger entry, and commits when the block ends."""
    written, finish, customer = Event(), Event(), make_customer()

    def order_slowly():
        with transaction.atomic():
            place(variant, customer=customer)
            written.set()
            finish.wait(20)

    ordering = in_background(order_slowly)
    assert written.wait(20)
    try:
        yield finish
    finally:
        finish.set()
        ordering.result()


def test_the_list_has_the_counters_of_every_counted_variant(staff_api):
    variant = make_variant(sku="A")
    make_variant(stock=None, sku="DOWNLOAD")
    ship(pay(place(variant)))
    pay(place((variant, 2)))
    place((variant, 4))

    assert staff_api.get(STOCK).json()["results"] == [
        {"variant": variant.pk, "sku": "A", "stock": variant.stock_id}
        | {"total": 10, "reserved": 4, "sold": 3, "shipped": 1, "available": 3, "on_shelf": 9}
    ]


def test_skus_are_matched_whole(staff_api):
    for sku in ["A", "AB", "C,D"]:
        make_variant(sku=sku)
    assert skus(staff_api, sku="A") == ["A"]
    assert skus(staff_api, sku=["C,D", "AB", "unknown"]) == ["AB", "C,D"]


@pytest.mark.parametrize("filters", [{"sku": ""}, {"sku": "\0"}, {"updated_since": "today"}])
def test_a_bad_filter_is_refused(staff_api, filters):
    assert staff_api.get(STOCK, filters).status_code == 400


def test_updated_since_finds_sharers_new_skus_and_new_counts(staff_api):
    sold, renamed = make_variant(sku="SOLD"), make_variant(sku="OLD")
    make_variant(stock=sold.stock, sku="SHARER")
    uncounted, repriced = make_variant(stock=None, sku="COUNTED"), make_variant(sku="IDLE")
    since = timezone.now()
    assert skus(staff_api, updated_since=since) == []

    place(sold)
    update_variant(variant_id=renamed.pk, sku="RENAMED")
    update_variant(variant_id=repriced.pk, price=1)
    start_counting(variant_id=uncounted.pk, delta=0, reason="Count", actor="a", request_id="k")
    make_variant(stock=0, sku="NEW")

    assert skus(staff_api, updated_since=since) == ["SOLD", "RENAMED", "SHARER", "COUNTED", "NEW"]


def test_updated_since_finds_a_sku_that_an_import_changed(staff_api):
    file = HEADER + "coat,Coat,Acme,Size,M,{},shopify,10,90\nhat,Hat,Acme,Size,M,H,shopify,5,{}\n"
    send(file.format("OLD", 20))
    since = timezone.now()
    send(file.format("NEW", 25))
    assert skus(staff_api, updated_since=since) == ["NEW"]


def test_updated_since_is_answered_from_indexes():
    # Enough rows, and fresh statistics, for the plan to be a real shop's.
    product, stocks = make_product(), Stock.objects.bulk_create(Stock() for _ in range(2000))
    Variant.objects.bulk_create(Variant(product=product, price=1, stock=each) for each in stocks)
    LedgerEntry.objects.bulk_create(
        LedgerEntry(stock=each, operation="adjust", quantity=0) for each in stocks
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE catalog_variant, inventory_stock, inventory_ledgerentry")
    plan = counted_variants(updated_since=timezone.now()).explain()
    assert "ledger_by_time" in plan
    assert "catalog_variant_relinked_at" in plan


def test_a_round_from_as_of_finds_what_was_uncommitted(staff_api, monkeypatch):
    monkeypatch.setattr(polling, "CLOCK_DRIFT", timedelta(0))
    variant = make_variant(sku="SLOW")
    make_variant(sku="IDLE")
    with slow_order(variant):
        asked_at, first = timezone.now(), staff_api.get(STOCK, {"page_size": 1}).json()
    last = staff_api.get(first["next"]).json()

    assert first["results"][0]["reserved"] == 0
    assert skus(staff_api, updated_since=last["as_of"]) == ["SLOW"]
    assert skus(staff_api, updated_since=asked_at) == []  # The control: one's own clock misses it.


def test_the_ledger_adds_up_to_the_counters_page_by_page(staff_api):
    variant = make_variant(sku="A")
    sharer = make_variant(stock=variant.stock, sku="B")
    ship(pay(place((variant, 2))))
    cancel(place(sharer))
    entries, link = [], f"{LEDGER}?page_size=4"
    while link:
        page = staff_api.get(link).json()
        entries, link = entries + page["results"], page["next"]

    sums = Counter()
    for entry in entries:
        sums.update(entry["changes"])
    assert tuple(sums[name] for name in COUNTERS) == counters(variant) == (10, 0, 2, 2)
    assert [each["sku"] for each in entries[0]["variants"]] == ["A", "B"]
    assert causes(staff_api, after=entries[-1]["id"]) == []
    order = place(variant)
    assert causes(staff_api, after=entries[-1]["id"]) == [order.cause]


@pytest.mark.parametrize("guarded", [True, False])
def test_the_ledger_waits_for_an_entry_that_commits_out_of_order(staff_api, monkeypatch, guarded):
    slow, quick = make_variant(), make_variant()
    start, look = LedgerEntry.objects.latest("pk").pk, polling._ledger_writers
    with slow_order(slow) as finish:
        place(quick)

        def look_and_let_it_commit():
            writers = look()
            finish.set()
            return writers

        monkeypatch.setattr(polling, "_ledger_writers", look_and_let_it_commit if guarded else set)
        seen = staff_api.get(LEDGER, {"after": start}).json()["results"]

    assert causes(staff_api, after=seen[-1]["id"]) == []
    assert len(seen) == (2 if guarded else 1)


def test_the_ledger_is_busy_during_a_long_change(staff_api, settings):
    with slow_order(make_variant()):
        settings.SHOP_LOCK_WAIT_SECONDS = 0.05
        assert staff_api.get(LEDGER).json()["code"] == "busy"


@pytest.mark.parametrize("route", [STOCK, LEDGER])
def test_a_page_asks_nothing_for_each_row(staff_api, route):
    make_variant()
    few = statements_of(partial(staff_api.get, route))
    for _ in range(3):
        make_variant()
    assert statements_of(partial(staff_api.get, route)) == few


def test_stock_is_set_or_adjusted_by_sku(staff_api):
    a, b, c = (make_variant(sku=sku) for sku in "ABC")
    ship(pay(place(a, b, c)))
    place((b, 2), (c, 2))

    answer = adjust(
        staff_api,
        {"sku": "A", "delta": -4},
        {"sku": "B", "on_shelf": 5},
        {"sku": "C", "available": 5},
    )

    assert answer.status_code == 201
    shown = [(row["on_shelf"], row["available"]) for row in answer.json()["results"]]
    assert (shown, audit()) == ([(5, 5), (5, 3), (7, 5)], [])


def test_a_retry_undoes_no_sale_even_if_the_count_changed_nothing(staff_api):
    variant, count = make_variant(sku="A"), {"sku": "A", "available": 10}
    assert adjust(staff_api, count).status_code == 201
    place(variant)

    assert adjust(staff_api, count).status_code == 200
    assert adjust(staff_api, {**count, "available": 3}).status_code == 422
    assert counters(variant) == (10, 1, 0, 0)


def test_one_key_sent_many_times_at_once_adjusts_once(staff):
    variant = make_variant(sku="A")
    answers = race(partial(adjust, api_client(staff), {"sku": "A", "delta": 1}) for _ in range(5))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 200, 201]
    assert counters(variant) == (11, 0, 0, 0)


def test_held_units_cannot_be_counted_away_and_the_key_stays_usable(staff_api):
    a, b = make_variant(sku="A"), make_variant(sku="B")
    place((b, 3))

    refusal = adjust(staff_api, {"sku": "A", "delta": 1}, {"sku": "B", "on_shelf": 2}).json()

    assert refusal["lines"] == [{"variant": b.pk, "requested": 8, "available": 7}]
    assert counters(a) == (10, 0, 0, 0)
    assert adjust(staff_api, {"sku": "B", "on_shelf": 3}).status_code == 201


def test_every_unclear_line_is_named(staff_api):
    shared = make_variant(sku="A")
    make_variant(stock=shared.stock, sku="B")
    make_variant(sku="TWICE")
    make_variant(sku="TWICE")

    refusal = adjust(staff_api, *({"sku": sku, "delta": 1} for sku in ["A", "B", "TWICE", "?"]))

    assert list(refusal.json()["errors"]) == ["lines.1.sku", "lines.2.sku", "lines.3.sku"]
    for unclear in [{"sku": "A"}, {"sku": "A", "delta": 1, "on_shelf": 1}]:
        assert adjust(staff_api, unclear).status_code == 400
    assert adjust(staff_api, *({"sku": sku, "on_shelf": 4} for sku in "AB")).status_code == 201
    assert counters(shared) == (4, 0, 0, 0)
