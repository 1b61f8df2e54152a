"""Following the orders by `updated_since`, although changes commit in any order."""

from contextlib import contextmanager
from datetime import timedelta
from threading import Event

import pytest
from django.db import transaction

from catalog.models import Product
from inventory import polling
from orders import services
from shop.testing.factories import make_customer, make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import pay, place

ORDERS, LONG_AGO = "/api/v1/staff/orders/", "2020-01-01T00:00:00Z"


@contextmanager
def uncommitted(change):
    written, finish = Event(), Event()

    def change_slowly():
        with transaction.atomic():
            change()
            written.set()
            finish.wait(20)

    changing = in_background(change_slowly)
    assert written.wait(20)
    try:
        yield
    finally:
        finish.set()
        changing.result(20)


def pack(order):
    services.pack_order(order_id=order.pk, actor="ann")


@pytest.mark.parametrize("slow_change", ["packing", "pending"])
@pytest.mark.parametrize("bookmark", ["as_of", "updated_at"])
def test_the_next_round_finds_a_change_that_was_overtaken(
    staff_api, monkeypatch, bookmark, slow_change
):
    monkeypatch.setattr(polling, "CLOCK_DRIFT", timedelta(0))
    _idle, slow, quick = (pay(place(make_variant())) for _ in range(3))
    variant, buyer = make_variant(), make_customer()
    changes = {"packing": lambda: pack(slow), "pending": lambda: place(variant, customer=buyer)}
    with uncommitted(changes[slow_change]):
        pack(quick)
        first = staff_api.get(ORDERS, {"updated_since": LONG_AGO}).json()

    since = first["as_of"] if bookmark == "as_of" else first["results"][-1]["updated_at"]
    second = staff_api.get(ORDERS, {"updated_since": since}).json()["results"]

    assert [each["status"] for each in second[-2:]] == [slow_change, "packing"]
    assert second[-1]["id"] == quick.pk


def test_a_long_change_to_the_catalogue_holds_no_order_back(staff_api):
    order, other = pay(place(make_variant())), make_variant().product_id
    with uncommitted(lambda: Product.objects.filter(pk=other).update(title="Imported")):
        pack(order)
        [found] = staff_api.get(ORDERS, {"updated_since": LONG_AGO}).json()["results"]
    assert found["status"] == "packing"
