"""A dispute that is appealed opens again, and its money may move more than once each way."""

import pytest
from django.utils import timezone

from orders import services
from orders.refunds.flags import flag_details
from orders.refunds.send import book_reversals
from payments import calls
from payments.models import Dispute
from spreadsheets.orders.money import export_money
from tests.support.order_changes import cancel_some

pytestmark = pytest.mark.parametrize("gateway", ["stripe"], indirect=True)


def step(sale, dispute, status, *moves, **more):
    dispute["status"] = status
    for amount in moves:
        sale.gateway.fake.move_funds(dispute, amount, **more)
    sale.tell_of(dispute)
    sale.tell_of(dispute)


def state():
    dispute = Dispute.objects.get()
    return dispute.status, dispute.taken


@pytest.mark.parametrize(("ending", "last"), [("lost", []), ("won", [9500])])
def test_an_appeal_against_a_win_takes_the_money_again(sale, ending, last):
    dispute = sale.dispute()
    step(sale, dispute, "won", 9500)
    services.clear_flag(order_id=sale.order.pk, actor="staff")
    step(sale, dispute, "appeal_needs_response", -9500)
    assert (state(), sale.flag) == (("open", 9500), "disputed")
    step(sale, dispute, ending, *last)
    assert (sale.books(), state()[0]) == ([9500, -9500, 9500, -9500, *last], ending)
    _, *rows = export_money(month=f"{timezone.localtime():%Y-%m}")
    assert all(row[6] * 5 == row[3] for row in rows)


def test_an_appeal_that_the_shop_never_heard_of_is_booked_by_its_end(sale):
    dispute = sale.dispute()
    step(sale, dispute, "won", 9500)
    step(sale, dispute, "lost", -4000)
    assert (sale.books()[-1], state()) == (-4000, ("lost", 4000))


def test_an_appeal_against_a_loss_gives_back_only_what_stripe_did(sale):
    sale.goodwill(1000)
    dispute = sale.dispute()
    step(sale, dispute, "lost", 1000)
    version = flag_details(sale.order).version
    step(sale, dispute, "appeal_under_review")
    assert (state(), flag_details(sale.order).version > version) == (("open", 8500), True)
    step(sale, dispute, "won", 8500)
    assert sale.books() == [9500, -1000, -9500, 1000, 8500]


def test_each_win_sends_what_was_held_back(sale):
    dispute = sale.dispute()
    cancel_some(sale.order)
    step(sale, dispute, "won", 9500)
    step(sale, dispute, "appeal_under_review", -9500)
    cancel_some(sale.order)
    step(sale, dispute, "won", 9500)
    assert sale.books() == [9500, -9500, 9500, -2375, -9500, 9500, -2375]


def test_an_answer_from_during_the_appeal_does_not_open_it_again(sale, monkeypatch):
    dispute = sale.dispute()
    step(sale, dispute, "appeal_under_review")
    older = calls.find_reversals(sale.payment)
    step(sale, dispute, "lost")
    monkeypatch.setattr(calls, "find_reversals", lambda payment: older)
    book_reversals(sale.payment)
    assert state() == ("lost", 9500)


def test_each_round_in_another_currency_is_booked_in_the_orders(gateway, sale):
    dispute = gateway.fake.open_dispute(sale.payment.pk, 9500)
    step(sale, dispute, "won", -8700, 8650, currency="eur")
    step(sale, dispute, "appeal_needs_response", -8800, currency="eur")
    assert state() == ("open", 9500)
    step(sale, dispute, "won", 8600, currency="eur")
    assert Dispute.objects.values_list("withdrawn", "given_back").get() == (19000, 19000)
