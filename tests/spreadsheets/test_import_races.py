from contextlib import contextmanager
from functools import partial
from threading import Event

import pytest
from django.db.models import F

from catalog.models import Brand, Product, Variant
from core import db
from core.db import bounded_transaction
from inventory.strategies import current_strategy
from orders.models import Order
from shop.testing.factories import counters, make_customers
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, pay, place
from spreadsheets import jobs
from spreadsheets.catalog import import_stock, saving, stock_take
from spreadsheets.models import FileImport
from spreadsheets.tables import ReadOptions
from tests.spreadsheets.samples import HEADER, SHOES, refusal, send, variant
from tests.support.racing import wait_for_lock_waiters


@contextmanager
def paused_after(monkeypatch, owner, name, call):
    """Runs `call` in the background, and holds it inside its transaction after `owner.name`."""
    reached, go_on, real = Event(), Event(), getattr(owner, name)

    def pausing(*args, **kwargs):
        result = real(*args, **kwargs)
        reached.set()
        assert go_on.wait(30)
        return result

    monkeypatch.setattr(owner, name, pausing)
    future = in_background(call)
    assert reached.wait(30)
    try:
        yield future
    finally:
        go_on.set()


def test_imports_during_a_rush_deadlock_with_nothing_and_lose_no_sale(caplog):
    send(SHOES)
    Product.objects.update(limit_per_customer=5)
    steady, changing = variant("0042"), variant("42")

    def buy(customer, number):
        wanted = [steady, changing][:: 1 if number % 2 else -1]
        return pay(place(*wanted, customer=customer))

    calls = [partial(buy, customer, n) for n, customer in enumerate(make_customers(80))]
    for n in range(1, 7):
        edited = SHOES.replace("1200", str(1200 + n)).replace("179.90", f"{100 + n}.00")
        calls.insert(n * 9, partial(send, edited.replace("Runner", f"Runner {n}")))

    assert tally(race(calls, at_once=8)) == {"ok": 50 + 6, "out_of_stock": 30}
    assert "Deadlock" not in caplog.text
    assert Order.objects.filter(status="paid").count() == 50
    assert (counters(steady), counters(changing)[1:]) == ((50, 0, 50, 0), (0, 50, 0))
    assert audit() == []


def test_an_open_import_holds_up_neither_orders_nor_likes_of_what_it_left_alone(monkeypatch):
    send(SHOES)
    Product.objects.update(limit_per_customer=5)
    dearer = partial(send, SHOES.replace("179.90", "189.90"))
    with paused_after(monkeypatch, saving, "_update", dearer) as importing:
        assert place(variant("0042")).total == 17990
        with bounded_transaction():
            Brand.objects.update(like_count=F("like_count") + 1)
            Product.objects.filter(handle="cap").update(like_count=F("like_count") + 1)
    assert tally([importing.result()]) == {"ok": 1}
    assert variant("0042").price == 18990


def test_a_like_between_reading_and_writing_is_kept(monkeypatch):
    send(SHOES)
    renaming = partial(send, SHOES.replace("Café Runner", "Racer"))
    with paused_after(monkeypatch, saving, "_create", renaming) as importing:
        Product.objects.update(like_count=F("like_count") + 1)
    importing.result()
    assert Product.objects.values_list("like_count").get(title="Racer") == (1,)


def test_a_variant_deleted_meanwhile_is_not_brought_back(monkeypatch):
    send(SHOES)
    dearer = partial(send, SHOES.replace("15.00", "16.00") + "hat,Hat,,,,HAT,,,1\n")
    with paused_after(monkeypatch, saving, "_create", dearer) as importing:
        variant("CAP").delete()
    assert tally([importing.result()]) == {"busy": 1}
    assert not Variant.objects.filter(sku__in=["CAP", "HAT"]).exists()


def test_one_file_sent_twice_at_once_makes_its_products_once():
    assert tally(race([partial(send, SHOES)] * 2)) == {"ok": 2}
    assert (Variant.objects.count(), counters(variant("0042"))[0]) == (3, 50)


def test_a_double_click_on_upload_makes_one_import(monkeypatch, staff):
    file = {"kind": "products", "name": "spring.csv", "content": SHOES.encode()}
    uploading = partial(jobs.upload, **file, options=ReadOptions(), user=staff)
    with paused_after(monkeypatch, FileImport, "save", uploading) as first:
        second = in_background(uploading)
        wait_for_lock_waiters()
    assert first.result() == second.result() == FileImport.objects.get()


def test_a_sale_that_makes_a_count_impossible_refuses_it_by_row(monkeypatch):
    send(SHOES)
    sheet = partial(refusal, "sku,expected,counted\n0042,50,1\n", import_stock)
    with paused_after(monkeypatch, stock_take, "_differences", sheet) as counting:
        place((variant("0042"), 2))
    assert "Row 2, counted: 49 of" in counting.result()
    assert counters(variant("0042")) == (50, 2, 0, 0)


@pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "control"])
def test_deferred_keys_do_not_deadlock_with_an_import_that_holds_a_variant(
    monkeypatch, caplog, alone, guarded
):
    """The order's line points at the variant, so checking that key takes a share lock on it."""
    send(SHOES)
    if not guarded:
        monkeypatch.setattr(db, "_CHECK_FOREIGN_KEYS", "SELECT 1")

    def lock_and_import():
        with bounded_transaction():
            Variant.objects.select_for_update().get(sku="0042")
            return send(HEADER + "runner,Runner,Acme,Size,41,0042,shopify,60,179.90\n")

    ordering = partial(place, variant("0042"))
    with paused_after(monkeypatch, current_strategy(), "reserve", ordering) as order:
        importing = in_background(lock_and_import)
        wait_for_lock_waiters()

    outcomes = tally([order.result(), importing.result()])
    expected = ({"ok": 2}, False) if guarded else ({"ok": 1, "busy": 1}, True)
    assert (outcomes, "Deadlock" in caplog.text) == expected
    assert audit() == []
