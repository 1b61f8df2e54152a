"""No sequence of refunds, failures and settling by hand gives back more than was paid."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Invalid, WrongState
from orders import services
from orders.paying import stuck as by_hand
from orders.refunds.send import left_to_refund
from payments import calls
from payments.models import Refund
from tests.payments.sales import owed, refunded_taxes

pytestmark = pytest.mark.parametrize("gateway", ["sandbox"], indirect=True)


@pytest.fixture
def stuck(sale, monkeypatch):
    """A refund of 3000 that the gateway never received."""
    with monkeypatch.context() as patch:
        patch.setattr(calls, "repay", lambda refund: None)
        refund = sale.goodwill(3000)
    Refund.objects.update(created_at=timezone.now() - timedelta(hours=1))
    return refund


def give_up(refund, *, paid_back):
    by_hand.give_up_refund(refund_id=refund.pk, paid_back=paid_back, reason="So", actor="staff")


def send_again(refund):
    return services.retry_refund(refund_id=refund.pk, actor="staff")


def test_one_on_its_way_counts(sale, stuck):
    with pytest.raises(Invalid):
        sale.goodwill(6501)
    sale.cancel()
    services.reconcile_payments()
    assert (sale.books(), sum(refunded_taxes())) == ([9500, -6500, -3000], 1900)


def test_one_that_was_paid_back_by_hand_counts(sale):
    give_up(sale.failed_goodwill(3000), paid_back=True)
    sale.cancel()
    assert (sale.books()[-1], owed()) == (-6500, [])


def test_one_that_was_stopped_keeps_its_share(sale, stuck):
    give_up(stuck, paid_back=False)
    sale.cancel()
    assert owed() == [3000]
    send_again(stuck)
    assert (sale.books(), owed()) == ([9500, -6500, -3000], [])


def test_cancelling_takes_the_place_of_one_that_failed(sale):
    failed = sale.failed_goodwill(3000)
    sale.cancel()
    for again in [send_again, lambda refund: give_up(refund, paid_back=True)]:
        with pytest.raises(WrongState):
            again(failed)
    assert (sale.books()[-1], owed()) == (-9500, [])


def test_staff_are_told_of_and_send_only_what_is_left(sale):
    failed = sale.failed_goodwill(6000)
    sale.goodwill(6000, despite_failed_refund=True)
    failed.refresh_from_db()
    assert "still owed $35.00" in failed.attention
    assert send_again(failed).amount == 3500
    assert (sum(sale.books()), owed(), sum(refunded_taxes())) == (0, [], 1900)


def test_paying_the_rest_by_hand_uses_the_payment_up(sale):
    failed = sale.failed_goodwill(6000)
    sale.goodwill(6000, despite_failed_refund=True)
    give_up(failed, paid_back=True)
    assert (sum(sale.books()), owed(), left_to_refund(sale.order)) == (3500, [], 0)


def test_two_that_failed_are_together_owed_no_more_than_was_paid(sale):
    sale.failed_goodwill(6000)
    sale.failed_goodwill(6000, despite_failed_refund=True)
    assert (sum(sale.books()), sum(owed())) == (9500, 9500)


@pytest.mark.parametrize("paid_back", [True, False])
def test_stopping_one_and_paying_it_in_the_dashboard_counts_once(sale, stuck, paid_back):
    give_up(stuck, paid_back=paid_back)
    sale.refund_outside(3000)
    assert (owed(), left_to_refund(sale.order)) == ([], 6500)
    sale.cancel()
    assert (sale.books(), refunded_taxes()) == ([9500, -3000, -6500], [600, 1300])


def test_the_rest_of_a_stopped_one_is_sent_as_a_new_one(sale, stuck):
    give_up(stuck, paid_back=False)
    sale.refund_outside(1000)
    assert send_again(stuck).amount == 2000
    assert (sale.books(), owed(), left_to_refund(sale.order)) == ([9500, -1000, -2000], [], 6500)
