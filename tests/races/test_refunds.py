"""Two workers that take up one refund at the same moment."""

import threading
from functools import partial
from uuid import uuid4

import pytest
from django.db import IntegrityError

from orders import services
from orders.models import Order
from orders.refunds import send as refunding
from payments import calls
from payments.gateways import toss as toss_gateway
from payments.gateways.toss import TossGateway
from payments.models import MoneyEntry, Refund
from shop.testing.factories import make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import audit, fresh, place, ship
from tests.support.database import other_connection
from tests.support.fake_service import Kept
from tests.support.fake_toss import error
from tests.support.gateways import TossDriver
from tests.support.racing import wait_for_lock_waiters


@pytest.fixture
def toss(fake_toss):
    return TossDriver(fake_toss)


@pytest.fixture
def order(toss, api, customer):
    """One of its three units is being refunded, and the first try met an error."""
    order = place((make_variant(), 3), customer=customer)
    toss.pay(api, order)
    ship(order)
    lines = [services.ReturnedUnits(order.items[0].pk, 1)]
    return_, _ = services.request_return(
        customer=customer, order_id=order.pk, request_id="k", lines=lines
    )
    toss.fake.trouble(Kept(error(400, "PROVIDER_ERROR")), "POST")
    services.approve_return(return_id=return_.pk, restock=False, actor="staff")
    return order


@pytest.mark.parametrize(("guarded", "made"), [(True, 1), (False, 2)], ids=["held", "control"])
def test_two_workers_that_both_find_no_refund_make_one(toss, order, monkeypatch, guarded, made):
    if not guarded:
        monkeypatch.setattr(toss_gateway, "_numbered", lambda key, retries: str(uuid4()))
    both_asked, send = threading.Barrier(2), TossGateway.refund

    def send_together(gateway, repayment):
        both_asked.wait(20)
        return send(gateway, repayment)

    monkeypatch.setattr(TossGateway, "refund", send_together)
    race([lambda: refunding.settle_refund(Refund.objects.get())] * 2)
    _, refunds = toss.books()
    assert (len(refunds), fresh(order).refunded) == (made, 1000)


def record_one_outcome_twice():
    refund = Refund.objects.get()
    record = partial(refunding.record_refund_outcome, refund, calls.repay(refund))
    with other_connection() as other:
        other.execute(f"LOCK {MoneyEntry._meta.db_table} IN SHARE MODE")
        workers = in_background(lambda: race([record] * 2))
        wait_for_lock_waiters(2)
    return workers.result()


def test_an_outcome_that_two_workers_heard_is_booked_once(order):
    assert [each.status for each in record_one_outcome_twice()] == ["succeeded"] * 2
    assert (fresh(order).refunded, audit()) == (1000, [])


def test_control_without_the_orders_lock_the_second_runs_into_the_constraint(order, monkeypatch):
    monkeypatch.setattr(refunding, "lock_order", lambda pk: Order.objects.get(pk=pk))
    with pytest.raises(IntegrityError, match="money_booked_once"):
        record_one_outcome_twice()
