"""What every gateway must do, seen through the HTTP API and in the gateway's own books.

Import * from this in a test module that has a `gateway` fixture, which gives a `Driver`.

The last tests let the process die at each gap between the three steps. A flow is run again and
again, each time dying one step later: before and after every gateway call, and before step 3
commits. Reconciliation has to finish it.
"""

import shop.testing.needs_django  # noqa: F401

# isort: split
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import timedelta
from functools import partial
from itertools import count
from typing import Any

import pytest
import time_machine
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.models import User
from catalog.models import Variant
from orders import services
from orders.models import Order
from payments import services as payments
from payments.models import Payment, Refund
from shop.testing.factories import api_client, counters, make_variant
from shop.testing.gateways import Driver, agreed_amounts, ask_return, shop_books, watching
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, expire, fresh, place, post, ship


@pytest.fixture(autouse=True)
def only_gateway(gateway: Driver, settings: Any, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    settings.SHOP_GATEWAY = gateway.name
    with nullcontext() if hasattr(gateway, "watch") else watching(gateway, monkeypatch):
        yield


@pytest.fixture
def variant(gateway: Driver) -> Any:
    return make_variant(stock=3, price=1000)


@pytest.fixture
def order(variant: Variant, customer: User) -> Any:
    return place((variant, 3), customer=customer)


def test_pay(gateway: Driver, api: APIClient, order: Order, variant: Variant) -> None:
    response = gateway.pay(api, order)
    assert (response.status_code, response.json()["status"]) == (200, "paid")
    assert (agreed_amounts(gateway), counters(variant)) == (([3000], []), (3, 0, 3, 0))


def test_decline_and_retry(gateway: Driver, api: APIClient, order: Order, variant: Variant) -> None:
    assert gateway.pay(api, order, "decline").status_code == gateway.declined_status
    assert (agreed_amounts(gateway), counters(variant)) == (([], []), (3, 3, 0, 0))
    assert gateway.pay(api, order).json()["status"] == "paid"
    assert agreed_amounts(gateway) == ([3000], [])


def test_timeout_after_charge(gateway: Driver, api: APIClient, order: Order) -> None:
    details = gateway.prepare(api, order)
    with gateway.impatience():
        response = gateway.submit_unheard(api, order, details, "hang")
    assert (response.status_code, response.json()["status"]) == (202, "pending")
    gateway.forget_keys()
    services.reconcile_payments()
    assert (fresh(order).status, agreed_amounts(gateway)) == ("paid", ([3000], []))


def test_double_submit(
    gateway: Driver, api: APIClient, customer: User, order: Order, variant: Variant
) -> None:
    details = gateway.prepare(api, order)
    route = f"orders/{order.pk}/pay/"
    answers = race(partial(post, api_client(customer), route, details) for _ in range(6))
    assert set(tally(answers)) <= {"ok", "payment_in_progress"}
    assert (fresh(order).status, Payment.objects.count()) == ("paid", 1)
    assert (agreed_amounts(gateway), counters(variant)) == (([3000], []), (3, 0, 3, 0))


def test_wrong_amount(gateway: Driver, api: APIClient, order: Order, variant: Variant) -> None:
    gateway.pay_unheard(api, order)
    gateway.change_amount(Payment.objects.get().pk, 2999)
    services.reconcile_payments()
    assert (fresh(order).status, counters(variant)) == ("pending", (3, 3, 0, 0))
    assert agreed_amounts(gateway) == ([2999], [2999])


def test_forged_webhook(gateway: Driver, api: APIClient, order: Order) -> None:
    gateway.pay(api, order, "decline")
    answer = gateway.announce(Payment.objects.get().pk, forged=True)
    # A gateway that does not sign is asked, and denies it.
    assert answer.status_code == (400 if gateway.signs_webhooks else 200)
    assert (fresh(order).status, agreed_amounts(gateway)) == ("pending", ([], []))
    assert gateway.deliver(b"\xff{", {}).status_code == 400


def test_a_webhook_settles_once_however_often_and_late_it_comes(
    gateway: Driver, api: APIClient, order: Order, variant: Variant
) -> None:
    gateway.pay_unheard(api, order)
    announce = partial(gateway.announce, Payment.objects.get().pk)
    assert tally(race([announce] * 3)) == {"ok": 3}
    assert (fresh(order).status, counters(variant)) == ("paid", (3, 0, 3, 0))
    post(api, f"orders/{order.pk}/cancel/")
    assert announce().status_code == 200
    assert (fresh(order).status, agreed_amounts(gateway)) == ("cancelled", ([3000], [3000]))


def test_partial_refund(
    gateway: Driver, api: APIClient, staff_api: APIClient, order: Order
) -> None:
    gateway.pay(api, order)
    ship(order)
    post(staff_api, ask_return(api, order, 1))
    assert (fresh(order).refunded, agreed_amounts(gateway)) == (1000, ([3000], [1000]))
    post(staff_api, ask_return(api, order, 2))
    assert (fresh(order).refunded, agreed_amounts(gateway)) == (3000, ([3000], [1000, 2000]))


def test_repeated_refund(
    gateway: Driver, api: APIClient, staff: User, staff_api: APIClient, order: Order
) -> None:
    gateway.pay(api, order)
    ship(order)
    approve = ask_return(api, order, 1)
    approvals = [partial(post, api_client(staff), approve) for _ in range(3)]
    assert tally(race([*approvals, services.reconcile_payments])) == {"ok": 4}
    gateway.forget_keys()
    post(staff_api, approve)
    services.reconcile_payments()
    assert agreed_amounts(gateway) == ([3000], [1000])


class Death(BaseException):
    """Not an Exception, so that no handler in the shop gets to tidy up."""


@pytest.fixture
def die_at(gateway: Driver, monkeypatch: pytest.MonkeyPatch) -> Any:
    """Runs work until its step of that number, and names the step. None if it finished first."""

    def before_commit(record: Any) -> Any:
        def recording(*args: Any) -> None:
            record(*args)
            gateway.watch.on_step("before commit")

        return recording

    for name in ["save_outcomes", "record_refund"]:
        monkeypatch.setattr(payments, name, before_commit(getattr(payments, name)))

    def run(number: int, work: Any, *args: Any) -> Any:
        steps = count()

        def step(name: str) -> None:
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


def recover(gateway: Driver) -> None:
    """Two passes after any send window, with no help from idempotency keys."""
    gateway.forget_keys()
    for minutes in [2, 3]:
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            assert services.reconcile_payments().failures == []
    assert (gateway.books(), audit()) == (shop_books(), [])


def moved(gateway: Driver, order: Order) -> Any:
    """The amounts that the gateway charged and refunded for this order."""
    transfers: list[Payment | Refund] = [
        *Payment.objects.filter(subject=order.pk),
        *Refund.objects.filter(payment__subject=order.pk),
    ]
    ids = {str(transfer.pk) for transfer in transfers}
    return tuple([amount for id_, amount in entries if id_ in ids] for entries in gateway.books())


REFUND_GAPS = ["before find_refund", "after find_refund", "before refund", "after refund"]


def test_a_payment_stopped_at_any_gap_is_charged_once(
    gateway: Driver, die_at: Any, api: APIClient, customer: User
) -> None:
    gaps: list[str] = []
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
    calls = ["charge", "resume"] if gateway.has_page else ["charge"]
    around = [gap for name in calls for gap in [f"before {name}", f"after {name}", "before commit"]]
    assert [gap for gap in gaps if "validate" not in gap] == around


@pytest.mark.parametrize("cause", ["cancel", "return"])
def test_a_refund_stopped_at_any_gap_is_made_once(
    gateway: Driver, die_at: Any, api: APIClient, staff_api: APIClient, customer: User, cause: str
) -> None:
    gaps: list[str] = []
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


def test_late_money_is_refunded_once_wherever_reconciliation_stops(
    gateway: Driver, die_at: Any, api: APIClient, customer: User
) -> None:
    gaps: list[str] = []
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
