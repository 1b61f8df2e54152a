"""Refunds that are made in a gateway's dashboard."""

from functools import partial

import pytest

from backoffice.dashboard.attention import faults
from core.errors import WrongState
from orders import services
from orders.refunds import send
from payments.gateways.base import Gateway
from payments.gateways.sandbox import SandboxGateway
from payments.models import OUTSIDE_CAUSE, Payment, Refund
from shop.testing.factories import make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import cancel, fresh, place
from tests.payments.sales import Sale, owed, published, refunded_taxes
from tests.support.fake_stripe import error


def on(*names):
    return pytest.mark.parametrize("gateway", names, indirect=True)


def test_it_is_booked_once_however_many_webhooks_come(gateway, sale):
    made = sale.refund_outside(2000, told=False)
    assert tally(race([partial(gateway.tell_of, made)] * 4)) == {"ok": 4}
    sale.tell_of(made)
    refund = Refund.objects.get()
    assert (refund.cause.startswith(OUTSIDE_CAUSE), refund.tax) == (True, 400)
    assert (sale.books(), sale.flag) == ([9500, -2000], "refunded_outside")
    assert [event["amount"] for event in published("order.refunded")] == [2000]
    assert sale.order.timeline.filter(text__contains="outside the shop").count() == 1


def test_two_of_the_same_amount_are_two(sale):
    sale.refund_outside(2000, told=False)
    sale.refund_outside(2000)
    assert sale.books() == [9500, -2000, -2000]


def test_the_shops_own_refund_is_not_taken_for_one(gateway, sale):
    sale.goodwill(2000)
    gateway.announce(sale.payment.pk)
    sale.tell_of(gateway.refund_at(Refund.objects.get().reference))
    assert (sale.books(), sale.flag) == ([9500, -2000], "")


@on("stripe", "toss")
def test_nor_is_one_whose_answer_was_lost(gateway, sale):
    gateway.fake.trouble("drop", "POST")
    own = sale.goodwill(2000)
    assert (own.status, own.reference) == ("processing", "")
    gateway.refund_outside(sale.payment.pk, 2000)
    send.book_reversals(sale.payment)
    own.refresh_from_db()
    assert (own.status, Refund.objects.count()) == ("succeeded", 2)
    assert sale.books() == [9500, -2000, -2000]


def test_nor_is_one_whose_answer_is_still_on_its_way(gateway, sale):
    def tell(step):
        if step == "after refund":
            send.book_reversals(sale.payment)

    gateway.watch.on_step = tell
    sale.goodwill(2000)
    assert (sale.books(), sale.flag, len(published("order.refunded"))) == ([9500, -2000], "", 1)


def test_a_pending_one_keeps_its_share_and_is_asked_about(gateway, sale):
    made = sale.refund_outside(2000, "pending")
    assert (sale.books(), sale.flag) == ([9500], "refunded_outside")
    sale.cancel()
    gateway.end_refund(made, "succeeded")
    services.reconcile_payments()
    assert (sale.books(), gateway.watch.calls["refund"]) == ([9500, -7500, -2000], 1)


def test_one_that_fails_later_is_owed_and_can_be_sent_again(sale):
    made = sale.refund_outside(2000)
    sale.cancel()
    sale.end_refund(made, "failed")
    assert (sale.books(), owed()) == ([9500, -2000, -7500, 2000], [2000])
    services.retry_refund(refund_id=Refund.objects.get(status="failed").pk, actor="staff")
    sale.tell_of(made)
    assert (sum(sale.books()), owed(), sum(refunded_taxes())) == (0, [], 1900)


def test_one_that_had_failed_before_the_shop_heard_moves_no_money(sale):
    sale.refund_outside(2000, "failed")
    assert (sale.books(), owed()) == ([9500], [2000])
    sale.cancel()
    assert (sale.books(), owed()) == ([9500, -9500], [])


@pytest.mark.parametrize(
    ("amount", "entries", "taxes"), [(2000, [-2000, -7500], [400, 1500]), (9500, [-9500], [1900])]
)
def test_cancelling_finds_one_that_went_unnoticed(sale, amount, entries, taxes):
    sale.refund_outside(amount, told=False)
    sale.cancel()
    assert (sale.books(), refunded_taxes(), owed()) == ([9500, *entries], taxes, [])
    assert (fresh(sale.order).refunded, sale.flag) == (9500, "refunded_outside")


def test_a_webhook_that_overtakes_the_shops_refund_leaves_it_the_rest(gateway, sale):
    def refund_there(step):
        if step == "before refund":
            gateway.watch.on_step = lambda step: None
            sale.refund_outside(2000)

    gateway.watch.on_step = refund_there
    sale.cancel()
    assert (sale.books(), refunded_taxes(), owed()) == ([9500, -2000, -7500], [400, 1500], [])


@on("stripe", "toss")
def test_a_refusal_is_not_called_a_debt_until_the_gateway_has_said_why(gateway, sale):
    def fall_silent(step):
        if step == "after refund":
            gateway.fake.trouble("error_before")

    sale.refund_outside(2000, told=False)
    gateway.watch.on_step = fall_silent
    sale.cancel()
    assert (Refund.objects.get().status, owed()) == ("processing", [])
    gateway.watch.on_step = lambda step: None
    services.reconcile_payments()
    assert sale.books() == [9500, -2000, -7500]


@pytest.mark.parametrize(("amount", "rest"), [(3000, []), (1000, [2000])])
def test_it_makes_up_for_a_refund_that_had_failed(sale, amount, rest):
    failed = sale.failed_goodwill(3000)
    sale.refund_outside(amount)
    assert (sum(sale.books()), owed()) == (9500 - amount, rest)
    if rest:
        services.retry_refund(refund_id=failed.pk, actor="staff")
    assert (sum(sale.books()), owed()) == (6500, [])


def test_sending_again_first_looks_for_one_that_went_unnoticed(sale):
    failed = sale.failed_goodwill(3000)
    sale.refund_outside(3000, told=False)
    with pytest.raises(WrongState, match="taken the place"):
        services.retry_refund(refund_id=failed.pk, actor="staff")
    assert (sum(sale.books()), owed()) == (6500, [])


def test_one_on_money_that_paid_for_nothing(gateway, api, customer):
    order = place(make_variant(price=9500), customer=customer)
    gateway.pay_unheard(api, order)
    cancel(order)
    sale = Sale(gateway, order)
    sale.refund_outside(2000)
    assert (sale.books(), refunded_taxes(), owed()) == ([9500, -2000, -7500], [0, 0], [])
    assert (Payment.objects.get().applied, sale.flag) == (False, "")


def test_one_that_comes_before_the_news_of_the_payment(gateway, api, customer):
    order = place(make_variant(price=9500), customer=customer)
    gateway.pay_unheard(api, order)
    sale = Sale(gateway, order)
    sale.refund_outside(9500)
    assert (sale.books(), fresh(order).status) == ([9500, -9500], "paid")
    assert sale.flag == "refunded_outside"


@on("stripe", "toss")
def test_a_webhook_is_not_believed_and_comes_again_if_the_gateway_is_silent(gateway, sale):
    made = sale.refund_outside(2000, told=False)
    gateway.fake.trouble("error_before")
    assert (gateway.tell_of(made).status_code, Refund.objects.count()) == (503, 0)
    lie = {"payment_intent": made.get("payment_intent"), "orderId": str(sale.payment.pk)}
    lie |= {"amount_refunded": 9500, "cancels": [{"cancelAmount": 9500}]}
    gateway.deliver(*gateway.fake.event("charge.refunded", lie))
    assert sale.books() == [9500, -2000]


@on("stripe")
def test_stripe_is_not_asked_about_refunds_when_it_tells_of_a_payment(gateway, sale):
    gateway.fake.requests.clear()
    gateway.announce(sale.payment.pk)
    assert gateway.fake.requests == []


@on("stripe")
def test_a_refund_of_another_system_on_the_account_is_ignored(gateway, sale):
    sale.tell_of({"object": "refund", "id": "re_1", "payment_intent": "pi_other", "amount": 1})
    assert (sale.books(), sale.flag) == ([9500], "")


@on("stripe")
def test_a_key_that_may_not_read_disputes_still_books_refunds(gateway, sale, monkeypatch):
    usual = gateway.fake.carry_out
    monkeypatch.setattr(
        gateway.fake,
        "carry_out",
        lambda request: error(403, None) if "disputes" in request.path else usual(request),
    )
    sale.refund_outside(2000)
    assert sale.books() == [9500, -2000]
    assert "may not read disputes" in str(faults())
    monkeypatch.setattr(gateway.fake, "carry_out", usual)
    sale.refund_outside(1000)
    assert "may not read disputes" not in str(faults())


@on("sandbox")
def test_a_gateway_without_the_new_methods_works_as_it_did(sale, monkeypatch):
    monkeypatch.setattr(SandboxGateway, "find_reversals", Gateway.find_reversals)
    sale.refund_outside(2000)
    assert (Refund.objects.count(), sale.flag) == (0, "")
    sale.cancel()
    assert owed() == [9500]
