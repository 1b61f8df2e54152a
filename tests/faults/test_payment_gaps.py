"""The process dies at each gap between the three steps, and reconciliation has to finish.

The gaps are not listed by hand. A flow is run again and again, each time dying one step later,
until it gets through: before and after every gateway call, and before step 3 commits.
"""

from datetime import timedelta
from itertools import count

import pytest
import time_machine
from django.utils import timezone

from orders import services
from payments import services as payments
from payments.models import Payment, Refund
from tests.support.factories import counters, make_variant
from tests.support.gateways import shop_books
from tests.support.shopping import audit, expire, fresh, place, post, ship


class Death(BaseException):
    """Not an Exception, so that no handler in the shop gets to tidy up."""


@pytest.fixture
def die_at(gateway, monkeypatch):
    """Runs work until its step of that number, and names the step. None if it finished first."""

    def before_commit(record):
        def recording(*args):
            record(*args)
            gateway.watch.on_step("before commit")

        return recording

    for name in ["save_outcomes", "record_refund"]:
        monkeypatch.setattr(payments, name, before_commit(getattr(payments, name)))

    def run(number, work, *args):
        steps = count()

        def step(name):
            if next(steps) == number:
                raise Death(name)

        with monkeypatch.context() as patch:
            patch.setattr(gateway.watch, "on_step", step)
            try:
                work(*args)
            except Death as death:
                return str(death)
        return None

    return run


def recover(gateway):
    """Two passes after any send window, with no help from idempotency keys."""
    gateway.forget_keys()
    for minutes in [2, 3]:
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            assert services.reconcile_payments().failures == []
    assert (gateway.books(), audit()) == (shop_books(), [])


def moved(gateway, order):
    """The amounts that the gateway charged and refunded for this order."""
    transfers = [
        *Payment.objects.filter(subject=order.pk),
        *Refund.objects.filter(payment__subject=order.pk),
    ]
    ids = {str(transfer.pk) for transfer in transfers}
    return tuple([amount for id_, amount in entries if id_ in ids] for entries in gateway.books())


REFUND_GAPS = ["before find_refund", "after find_refund", "before refund", "after refund"]


def test_a_payment_stopped_at_any_gap_is_charged_once(gateway, die_at, api, customer):
    gaps = []
    for number in count():
        variant = make_variant(stock=1)
        order = place(variant, customer=customer)
        if not (gap := die_at(number, gateway.pay, api, order)):
            break
        gaps.append(gap)
        recover(gateway)
        if fresh(order).status != "paid":
            assert moved(gateway, order) == ([], []), gap
            assert gateway.pay(api, order).status_code == 200, gap
        assert (moved(gateway, order), counters(variant)) == (([1000], []), (1, 0, 1, 0)), gap
    calls = ["charge"] if gateway.name == "sandbox" else ["charge", "resume"]
    around = [gap for name in calls for gap in [f"before {name}", f"after {name}", "before commit"]]
    assert [gap for gap in gaps if "validate" not in gap] == around


@pytest.mark.parametrize("cause", ["cancel", "return"])
def test_a_refund_stopped_at_any_gap_is_made_once(gateway, die_at, api, staff_api, customer, cause):
    gaps = []
    # Nothing has been decided yet while the gateway is asked what has gone back already.
    asking_first = ["before find_reversals", "after find_reversals"] if cause == "return" else []
    for number in count():
        order = place((make_variant(), 3), customer=customer)
        gateway.pay(api, order)
        route, owed = f"staff/orders/{order.pk}/cancel/", 3000
        if cause == "return":
            ship(order)
            body = {"lines": [{"line": order.items[0].pk, "quantity": 1}]}
            asked = post(api, f"orders/{order.pk}/returns/", body, key=str(number)).json()
            route, owed = f"staff/returns/{asked['id']}/approve/", 1000
        if not (gap := die_at(number, post, staff_api, route)):
            break
        gaps.append(gap)
        recover(gateway)
        assert fresh(order).refunded == (0 if gap in asking_first else owed), gap
        assert post(staff_api, route).status_code == 200, gap
        assert moved(gateway, order) == ([3000], [owed]), gap
    assert gaps == [*asking_first, *REFUND_GAPS, "before commit"]


def test_late_money_is_refunded_once_wherever_reconciliation_stops(gateway, die_at, api, customer):
    gaps = []
    for number in count():
        variant = make_variant(stock=1)
        order = place(variant, customer=customer)
        gateway.pay_unheard(api, order)
        expire(order)
        place(variant)
        if not (gap := die_at(number, services.reconcile_payments)):
            break
        gaps.append(gap)
        recover(gateway)
        assert (fresh(order).status, moved(gateway, order)) == ("expired", ([1000], [1000])), gap
    assert gaps[2:] == ["before commit", *REFUND_GAPS, "before commit"]
