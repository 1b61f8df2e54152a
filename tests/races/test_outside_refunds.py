"""Two webhooks about one refund that was made in the gateway's dashboard."""

import threading
from functools import partial

import pytest
from django.db import IntegrityError

from orders.refunds import outside, send
from orders.selectors import get_order
from payments.gateways import sandbox_dashboard
from payments.models import MoneyEntry, Payment, Refund
from shop.testing.factories import make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import audit, pay, place
from tests.support.database import other_connection, without_constraint
from tests.support.racing import wait_for_lock_waiters


@pytest.fixture
def book():
    pay(place(make_variant(price=9500)))
    payment = Payment.objects.get()
    sandbox_dashboard.refund(payment.pk, 2000)
    return partial(send.book_reversals, payment)


@pytest.fixture
def without_the_lock(monkeypatch):
    """Both have found the refund to be new before either books it."""
    barrier, book_outside = threading.Barrier(2), outside._book_outside

    def together(*args):
        barrier.wait(20)
        book_outside(*args)

    monkeypatch.setattr(send, "lock_order", get_order)
    monkeypatch.setattr(outside, "_book_outside", together)


def test_it_is_booked_once(book):
    with other_connection() as other:
        other.execute("SELECT 1 FROM orders_order FOR UPDATE")
        both = [in_background(book), in_background(book)]
        wait_for_lock_waiters(2)
    assert all(len(each.result().refunds) == 1 for each in both)
    assert (Refund.objects.count(), audit()) == (1, [])


def test_control_without_the_lock_the_constraint_stops_the_second(book, without_the_lock):
    with pytest.raises(IntegrityError, match="outside_refund_once"):
        race([book, book])


def test_control_without_either_it_is_booked_twice(book, without_the_lock):
    with without_constraint(Refund, "outside_refund_once"):
        race([book, book])
        assert MoneyEntry.objects.filter(kind="refund").count() == 2
