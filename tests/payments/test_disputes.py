"""Toss does not tell of disputes, so these run on the other gateways."""

from datetime import timedelta
from decimal import Decimal
from functools import partial

import pytest
import time_machine
from django.utils import timezone

from orders import services
from orders.refunds.send import book_reversals, left_to_refund
from payments import calls
from payments.models import Dispute
from shop.testing.racing import race, tally
from shop.testing.shopping import fresh, ship
from spreadsheets.orders.money import export_money
from tests.payments.sales import owed, published, refunded_taxes

both = pytest.mark.parametrize("gateway", ["sandbox", "stripe"], indirect=True)
stripe_only = pytest.mark.parametrize("gateway", ["stripe"], indirect=True)


def exported(moment):
    """The kind, amount and tax of each row of that month."""
    _, *rows = export_money(month=f"{timezone.localtime(moment):%Y-%m}")
    return [(row[2], row[3], row[6]) for row in rows]


@both
def test_it_is_booked_flagged_and_announced_once(gateway, sale):
    dispute = sale.dispute(told=False)
    assert tally(race([partial(gateway.tell_of, dispute)] * 4)) == {"ok": 4}
    assert (sale.books(), sale.flag, left_to_refund(sale.order)) == ([9500, -9500], "disputed", 0)
    assert [event["amount"] for event in published("order.disputed")] == [9500]
    assert (fresh(sale.order).refunded, published("order.refunded")) == (0, [])


@both
def test_winning_it_next_month_leaves_this_month_as_it_was(sale):
    dispute, now = sale.dispute(), timezone.now()
    closed = exported(now)
    assert closed == [("charge", 95, 19), ("dispute", -95, -19)]
    with time_machine.travel(now + timedelta(days=40)):
        sale.end_dispute(dispute, "won")
        assert exported(timezone.now()) == [("dispute_reversed", 95, 19)]
        assert (sale.books(), exported(now)) == ([9500, -9500, 9500], closed)
    assert left_to_refund(sale.order) == 9500


@both
@pytest.mark.parametrize("told", [True, False])
def test_cancelling_owes_nothing_that_it_took(sale, told):
    dispute = sale.dispute(told=told)
    sale.cancel()
    assert (sale.books(), owed(), sale.flag) == ([9500, -9500], [], "disputed")
    sale.end_dispute(dispute, "lost")
    assert (sale.books(), owed(), Dispute.objects.get().status) == ([9500, -9500], [], "lost")


@both
def test_winning_it_after_cancelling_refunds_the_customer(sale):
    sale.goodwill(1000)
    dispute = sale.dispute()
    sale.cancel()
    assert sale.books() == [9500, -1000, -9500]
    sale.end_dispute(dispute, "won")
    sale.tell_of(dispute)
    assert (sale.books(), refunded_taxes()) == ([9500, -1000, -9500, 9500, -8500], [200, 1700])


@both
def test_winning_it_after_a_return_refunds_only_the_return(sale):
    ship(sale.order)
    dispute = sale.dispute()
    lines = [services.ReturnedUnits(sale.order.items[0].pk, 1)]
    return_, _ = services.open_return(
        order_id=sale.order.pk, request_id="k", lines=lines, actor="staff"
    )
    services.approve_return(return_id=return_.pk, restock=True, actor="staff")
    assert sale.books() == [9500, -9500]
    sale.end_dispute(dispute, "won")
    assert sale.books() == [9500, -9500, 9500, -2375]


@both
def test_it_settles_a_failed_refund_unless_it_is_won(sale):
    sale.failed_goodwill(3000)
    dispute = sale.dispute(3000)
    assert (sum(sale.books()), owed()) == (6500, [])
    sale.end_dispute(dispute, "won")
    assert (sale.books()[-2:], owed()) == ([3000, -3000], [])


@both
def test_what_it_did_not_take_is_still_owed_while_the_gateway_refuses(sale):
    sale.dispute(3000, told=False)
    sale.cancel()
    assert (sale.books(), owed()) == ([9500, -3000], [6500])


@both
def test_an_older_answer_undoes_nothing(sale, monkeypatch):
    dispute = sale.dispute()
    older = calls.find_reversals(sale.payment)
    sale.end_dispute(dispute, "won")
    services.clear_flag(order_id=sale.order.pk, actor="staff")
    monkeypatch.setattr(calls, "find_reversals", lambda payment: older)
    book_reversals(sale.payment)
    assert (sum(sale.books()), Dispute.objects.get().status, sale.flag) == (9500, "won", "")


@both
def test_a_second_dispute_has_entries_of_its_own(sale):
    sale.end_dispute(sale.dispute(), "won")
    sale.dispute(2000)
    assert sale.books() == [9500, -9500, 9500, -2000]


@stripe_only
def test_an_inquiry_flags_the_order_and_takes_money_only_when_it_escalates(gateway, sale):
    inquiry = gateway.fake.open_dispute(sale.payment.pk, 9500, status="warning_needs_response")
    sale.tell_of(inquiry)
    assert (sale.books(), sale.flag) == ([9500], "disputed")
    sale.refund_outside(1000)
    assert sale.flag == "disputed"
    services.clear_flag(order_id=sale.order.pk, actor="staff")
    inquiry["status"] = "needs_response"
    gateway.fake.move_funds(inquiry, -9500)
    sale.tell_of(inquiry)
    assert (sale.books(), sale.flag) == ([9500, -1000, -9500], "disputed")


@stripe_only
def test_a_lost_dispute_gives_back_what_had_been_refunded(gateway, sale):
    sale.goodwill(1000)
    dispute = sale.dispute()
    gateway.fake.move_funds(dispute, 1000)
    sale.end_dispute(dispute, "lost")
    assert sale.books() == [9500, -1000, -9500, 1000]
    assert sum(tax for _, _, tax in exported(timezone.now())) == Decimal(0)


@stripe_only
def test_funds_in_another_currency_are_booked_in_the_orders(gateway, sale):
    dispute = gateway.fake.open_dispute(sale.payment.pk, 9500, status="won")
    gateway.fake.move_funds(dispute, -8700, currency="eur")
    gateway.fake.move_funds(dispute, 8650, currency="eur")
    sale.tell_of(dispute)
    assert Dispute.objects.values_list("withdrawn", "given_back").get() == (9500, 9500)
