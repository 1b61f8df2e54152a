"""Payments that share a transaction keep the promises of those that go alone."""

from functools import partial
from itertools import cycle
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from orders.models import Order
from orders.paying import attempts, outcomes, sharing
from orders.paying.attempts import PayRequest
from orders.paying.outcomes import Report
from orders.paying.sharing import SharedStep
from orders.services import expire_reservations
from payments.gateways.base import Outcome, State
from payments.models import MoneyEntry, Payment, SandboxCharge
from shop.testing.factories import counters, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, cancel, expire, fresh, lapse, pay, place
from tests.support.database import other_connection
from tests.support.racing import wait_for_lock_waiters


@pytest.fixture
def three_processes(monkeypatch):
    for module, step in [(attempts, attempts.store_attempts), (outcomes, outcomes.settle_together)]:
        processes = cycle([SharedStep(step) for _ in range(3)])
        spread = SimpleNamespace(submit=lambda each, turns=processes: next(turns).submit(each))
        monkeypatch.setattr(module, "_everyone", spread)


def requests_for(orders):
    return [PayRequest(order_id=order.pk, total=order.total) for order in orders]


def charged(*orders):
    """Steps 1 and 2 of each, and what step 3 would be told."""
    for order, payment, _is_new in attempts._everyone.run(requests_for(orders)).values():
        money = {"amount": payment.amount, "currency": payment.currency}
        SandboxCharge.objects.create(id=payment.pk, token="ok", known_at=order.created_at, **money)
        outcome = Outcome(state=State.SUCCEEDED, reference=payment.pk.hex, **money)
        yield Report(order.pk, payment.pk, outcome, order.items)


def statuses(orders):
    return [fresh(order).status for order in orders]


@pytest.mark.usefixtures("strategy", "three_processes")
def test_a_crowd_that_taps_twice_while_others_order_is_charged_once_each():
    x, y = make_variant(stock=40), make_variant(stock=40)
    orders = [place(*pair) for pair in [(x, y), (y, x)] * 10]
    taps = [partial(pay, order) for order in orders for _tap in range(2)]
    results = race([*taps[:20], *[partial(place, y, x)] * 10, *taps[20:]])
    assert tally(results).keys() <= {"ok", "payment_in_progress"}
    assert (set(statuses(orders)), SandboxCharge.objects.count()) == ({"paid"}, 20)
    assert (counters(x), counters(y), audit()) == ((40, 10, 20, 0), (40, 10, 20, 0), [])


def test_twenty_take_as_many_statements_as_two():
    counts = []
    for how_many in (1, 2, 20):  # The first fills the caches.
        variants = [make_variant(stock=20) for _ in range(2)]
        orders = [place(*variants) for _ in range(how_many)]
        with CaptureQueriesContext(connection) as queries:
            assert len(outcomes._everyone.run(list(charged(*orders)))) == how_many
        counts.append(sum("sandbox" not in each["sql"] for each in queries))
        assert set(statuses(orders)) == {"paid"}
    assert counts[1] == counts[2]


def test_each_attempt_is_judged_by_itself_and_in_its_own_language():
    variant = make_variant()
    good, dearer, cancelled, late = orders = [place(variant) for _ in range(4)]
    cancel(cancelled), lapse(late)
    requests = requests_for([*orders, good])
    requests[1].total, requests[3].language = dearer.total - 1, "ko"
    answers = attempts._everyone.run(requests)
    codes = [getattr(answers[each], "code", "stored") for each in requests[:4]]
    assert codes == ["stored", "price_changed", "wrong_state", "order_expired"]
    assert not answers[requests[3]].detail.isascii()
    assert requests[4] not in answers
    assert list(Payment.objects.values_list("subject", flat=True)) == [good.pk]


def test_money_that_needs_more_is_left_whole_to_go_alone():
    variant = make_variant()
    good, expired, short, busy = orders = [place(variant) for _ in range(4)]
    reports = {each.order_id: each for each in charged(*orders)}
    expire(expired)
    reports[short.pk].outcome = Outcome(state=State.SUCCEEDED, amount=1, currency=short.currency)
    with other_connection() as other:
        other.execute("SELECT FROM orders_order WHERE id = %s FOR NO KEY UPDATE", [busy.pk])
        assert list(outcomes._everyone.run(list(reports.values()))) == [reports[good.pk]]
    assert statuses(orders) == ["paid", "expired", "pending", "pending"]
    assert Payment.objects.filter(status="processing").count() == 3
    assert MoneyEntry.objects.count() == 1


def test_a_batch_that_fails_writes_nothing_and_its_buyers_go_alone(monkeypatch):
    variant = make_variant()
    orders = [place(variant) for _ in range(3)]

    def write_and_fail(locked):
        outcomes.settle_together(locked)
        raise ValueError

    monkeypatch.setattr(outcomes, "_everyone", SharedStep(write_and_fail))
    assert [each.status for each in race(partial(pay, order) for order in orders)] == ["paid"] * 3
    assert (MoneyEntry.objects.count(), counters(variant), audit()) == (3, (10, 0, 3, 0), [])


def test_a_stuck_stock_row_delays_only_its_own_buyer():
    stuck, free = place(make_variant()), place(make_variant())
    with other_connection() as other:
        row = stuck.items[0].stock_id
        other.execute("SELECT FROM inventory_stock WHERE id = %s FOR NO KEY UPDATE", [row])
        waiting = in_background(partial(pay, stuck))
        wait_for_lock_waiters()
        assert (pay(free).status, waiting.done()) == ("paid", False)
    assert waiting.result(20).status == "paid"


@pytest.mark.parametrize("guarded", [True, False])
def test_a_hold_cannot_expire_under_the_batch_that_pays_for_it(monkeypatch, guarded):
    if not guarded:
        monkeypatch.setattr(
            sharing, "lock_free_orders", lambda ids: Order.objects.filter(id__in=ids)
        )
    variant = make_variant(stock=1)
    order = place(variant)
    reports, rivals = list(charged(order)), []
    lapse(order, seconds_ago=3600)

    def sweep_meanwhile(locked):
        in_background(expire_reservations).result(20)
        rivals.append(in_background(partial(place, variant)).result(20))
        return outcomes.settle_together(locked)

    SharedStep(sweep_meanwhile).run(reports)
    assert fresh(order).status == "paid"
    assert (tally(rivals), bool(audit())) == (
        ({"out_of_stock": 1}, False) if guarded else ({"ok": 1}, True)
    )
