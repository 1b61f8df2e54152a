"""Nothing that may repeat a refund made at the gateway, or one that failed, is sent unasked."""

import threading
from contextlib import nullcontext
from functools import partial

import pytest
from django.contrib.auth.models import Group

from backoffice.roles import create_roles
from core.errors import IdempotencyKeyReused, WrongState
from core.idempotency import fingerprint
from orders import services
from orders.changes import cancel_units
from orders.models import Return
from orders.refunds.balances import balance_of
from orders.selectors import get_order
from payments import calls
from payments.models import Refund
from shop.testing.factories import api_client, make_staff, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import cancel, fresh, place, post, ship
from tests.payments.sales import Sale, owed, published, refunded_taxes
from tests.support.admin import act, form_on, said
from tests.support.buyers import new_mails
from tests.support.order_changes import ask_return, cancel_some, reship, ship_some
from tests.support.order_page import filled, order_url, send, told, units

sandbox = pytest.mark.parametrize("gateway", ["sandbox"], indirect=True)
UNIT = 2375


@pytest.fixture
def support(client, db):
    create_roles()
    client.user = make_staff([])
    client.user.groups.add(Group.objects.get(name="Support"))
    client.force_login(client.user)
    return client


@pytest.fixture
def staff_api(support):
    return api_client(support.user)


@pytest.fixture
def waiting(sale):
    """A return of one unit."""
    ship(sale.order)
    return ask_return(sale.order)[0]


def approve(return_, **answer):
    return services.approve_return(return_id=return_.pk, restock=True, actor="staff", **answer)


def goodwill(sale, amount, **answer):
    asked = {"request_id": "k", "reason": "Late", "actor": "staff"}
    return services.refund_order(order_id=sale.order.pk, amount=amount, **asked, **answer)


def back(sale):
    return sale.order.total - sum(sale.books())


def test_a_return_that_was_refunded_at_the_gateway_is_restocked_and_paid_once(
    gateway, api, customer, staff_api
):
    variant = make_variant(price=3789, stock=5)
    order = place((variant, 2), customer=customer)
    gateway.pay(api, order)
    sale = Sale(gateway, order)
    ship(order)
    route = f"staff/returns/{ask_return(order)[0].pk}/approve/"
    sale.refund_outside(3789)

    refused = post(staff_api, route, {"restock": True})
    assert (refused.status_code, refused.json()["code"]) == (409, "wrong_state")
    assert (refused.json()["unexplained"], Return.objects.get().status) == (3789, "requested")
    for _repeat in range(2):
        approved = post(staff_api, route, {"restock": True, "already_refunded": True})
        assert approved.status_code == 200
    variant.stock.refresh_from_db()
    assert (sale.books(), variant.available) == ([7578, -3789], 4)
    assert published("return.approved")[0]["refunded"] == 0


@sandbox
@pytest.mark.parametrize(
    ("outside", "answer", "in_all"),
    [(1000, True, UNIT), (3000, True, 3000), (1000, False, 1000 + UNIT)],
)
def test_the_answer_decides_what_is_sent(sale, waiting, outside, answer, in_all):
    sale.refund_outside(outside)
    approve(waiting, already_refunded=answer)
    assert (back(sale), sum(refunded_taxes())) == (in_all, in_all // 5)


def test_the_gateway_is_asked_in_case_its_webhook_is_late(sale, waiting):
    sale.refund_outside(UNIT, told=False)
    with pytest.raises(WrongState, match="at the gateway"):
        approve(waiting)
    assert back(sale) == UNIT


@sandbox
def test_neither_clearing_the_flag_nor_paying_another_return_explains_it(sale, waiting):
    other = ask_return(sale.order)[0]
    sale.refund_outside(UNIT)
    services.clear_flag(order_id=sale.order.pk, actor="staff")
    approve(other, already_refunded=False)
    with pytest.raises(WrongState):
        approve(waiting)
    approve(waiting, already_refunded=True)
    approve(ask_return(sale.order)[0])
    assert back(sale) == 3 * UNIT


@sandbox
@pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])
def test_it_counts_against_one_of_two_cancellations_made_at_once(sale, monkeypatch, guarded):
    sale.refund_outside(UNIT)
    if not guarded:
        both_have_asked, ask = threading.Barrier(2), cancel_units.received_for_goods
        monkeypatch.setattr(cancel_units, "lock_with_paid_order", get_order)
        monkeypatch.setattr(
            cancel_units,
            "received_for_goods",
            lambda *args: (ask(*args), both_have_asked.wait(20))[0],
        )
    outcomes = race([partial(cancel_some, sale.order, already_refunded=True)] * 2)
    assert tally(outcomes) == ({"ok": 1, "wrong_state": 1} if guarded else {"ok": 2})


@sandbox
def test_the_mail_says_why_less_is_refunded_for_cancelled_units(sale):
    sale.refund_outside(1000)
    cancel_some(sale.order, already_refunded=True)
    [body] = [mail.body for mail in new_mails() if "are cancelled" in mail.body]
    assert ("We will refund $13.75" in body, "Other refunds" in body) == (True, True)


@sandbox
def test_a_replacement_asks_about_the_order_that_was_paid(sale):
    ship(sale.order)
    replacement, _ = reship(sale.order, sale.order.items[0].variant)
    sale.refund_outside(UNIT, told=False)
    cancel_it = partial(services.cancel_order_as_staff, order_id=replacement.pk, actor="staff")
    with pytest.raises(WrongState, match="at the gateway"):
        cancel_it()
    cancel_it(already_refunded=True)
    assert (back(sale), balance_of(replacement).unexplained) == (UNIT, 0)


@sandbox
def test_a_form_learns_of_a_refund_whose_webhook_was_lost_and_acts_once(sale, support):
    sale.refund_outside(1000, told=False)
    asked = send(support, sale.order, "refund", amount="15.00", reason="Dent")
    form = form_on(asked) | {"already_refunded": "true"}
    assert ("Was that for this?" in asked.text, back(sale)) == (True, 1000)
    send(support, sale.order, "refund", form)
    assert "sent twice" in told(send(support, sale.order, "refund", form))[0]
    assert back(sale) == 1500


@sandbox
def test_a_refund_that_the_gateway_does_not_show_is_neither_counted_nor_repeated(sale, waiting):
    with pytest.raises(WrongState, match="no refund"):
        approve(waiting, already_refunded=True)
    assert (back(sale), Return.objects.get().status) == (0, "requested")


@sandbox
def test_one_that_failed_at_the_gateway_is_owed_once(sale, waiting):
    sale.end_refund(sale.refund_outside(UNIT), "failed")
    approve(waiting, already_refunded=True)
    assert (back(sale), owed()) == (0, [UNIT])
    services.retry_refund(refund_id=Refund.objects.get().pk, actor="staff")
    assert (back(sale), owed()) == (UNIT, [])


@sandbox
def test_a_return_that_is_paid_as_well_is_paid_in_full_once_a_dispute_is_won(sale, waiting):
    sale.refund_outside(2000)
    dispute = sale.dispute(7500)
    approve(waiting, already_refunded=False)
    sale.end_dispute(dispute, "won")
    assert back(sale) == 2000 + UNIT


@sandbox
@pytest.mark.parametrize(
    ("route", "body"),
    [("cancellations", None), ("refunds", {"amount": UNIT, "reason": "Late"}), ("cancel", {})],
)
@pytest.mark.parametrize(("answer", "in_all"), [(True, UNIT), (False, 2 * UNIT)])
def test_every_route_that_refunds_a_part_asks(sale, staff_api, route, body, answer, in_all):
    ship_some(sale.order, 3)
    sale.refund_outside(UNIT)
    route = f"staff/orders/{sale.order.pk}/{route}/"
    if body is None:
        body = {"lines": [{"line": sale.order.items[0].pk, "quantity": 1}]}
    assert (post(staff_api, route, body, key="k").status_code, back(sale)) == (409, UNIT)
    for _repeat in range(2):
        answered = post(staff_api, route, body | {"already_refunded": answer}, key="k")
        assert answered.status_code in {200, 201}
    assert back(sale) == in_all


@sandbox
def test_the_answer_enters_a_digest_only_when_given(sale):
    lines = [services.LineUnits(sale.order.items[0].pk, 1)]
    assert cancel_some(sale.order, key="k")[0].request_digest == fingerprint(lines, "")
    assert goodwill(sale, 100)[0].request_digest == fingerprint(100, "Late")
    with pytest.raises(IdempotencyKeyReused):
        goodwill(sale, 100, already_refunded=True)


@sandbox
@pytest.mark.parametrize("by_buyer", [True, False])
def test_cancelling_it_all_needs_no_answer_since_it_sends_only_what_is_left(sale, by_buyer):
    sale.failed_goodwill(1000)
    sale.refund_outside(3000)
    cancel(sale.order) if by_buyer else sale.cancel()
    assert (back(sale), owed()) == (9500, [])


@pytest.mark.parametrize("told", [True, False])
def test_a_refund_that_has_not_reached_the_gateway_is_not_sent_after_one_made_there(
    sale, waiting, monkeypatch, told
):
    with monkeypatch.context() as patch:
        patch.setattr(calls, "repay", lambda refund: None)
        approve(waiting)
    sale.refund_outside(UNIT, told=told)
    services.reconcile_payments()
    assert (back(sale), owed()) == (UNIT, [])


@sandbox
@pytest.mark.parametrize(("answer", "in_all"), [(None, 1000), (True, 1000), (False, 2000)])
def test_sending_again_asks_about_a_refund_made_before_the_failure(gateway, sale, answer, in_all):
    own = sale.goodwill(1000)
    sale.refund_outside(1000)
    sale.end_refund(gateway.refund_at(own.reference), "failed")
    with pytest.raises(WrongState) if answer is None else nullcontext():
        services.retry_refund(refund_id=own.pk, actor="staff", already_refunded=answer)
    assert (back(sale), owed()) == (in_all, [1000] if answer is None else [])


@sandbox
def test_staff_who_start_another_refund_are_shown_the_failed_one_and_send_it_again(sale, support):
    sale.failed_goodwill(1000)
    page = send(support, sale.order, "refund", amount="10.00", reason="Late")
    assert "A refund of $10.00 failed" in page.text
    assert (order_url(sale.order, "send-again") in page.text, back(sale)) == (True, 0)

    form = filled(support, sale.order, "send-again")
    assert told(send(support, sale.order, "send-again", form)) == ["$10.00 has been refunded."]
    assert "was not sent twice" in told(send(support, sale.order, "send-again", form))[0]
    assert (back(sale), owed()) == (1000, [])


@sandbox
def test_another_refund_is_sent_once_staff_say_that_it_is_another(sale, support):
    sale.failed_goodwill(1000)
    send(support, sale.order, "refund", amount="5.00", reason="Dent", despite_failed_refund="on")
    assert (back(sale), owed()) == (500, [1000])


@sandbox
@pytest.mark.parametrize(("answer", "in_all"), [(None, 1000), (True, 1000), (False, 2000)])
def test_a_refund_that_was_made_anew_before_it_failed_is_not_sent_unasked(sale, answer, in_all):
    first = sale.goodwill(1000)
    sale.goodwill(1000)
    sale.end_refund(sale.gateway.refund_at(first.reference), "failed")
    with pytest.raises(WrongState) if answer is None else nullcontext():
        services.retry_refund(refund_id=first.pk, actor="staff", already_refunded=answer)
    still_owed = 1000 if answer is None else 0
    assert (back(sale), sum(owed()), balance_of(sale.order).owed) == (in_all, *[still_owed] * 2)


@sandbox
def test_the_form_asks_about_a_refund_that_was_made_anew(sale, support):
    first = sale.goodwill(1000)
    sale.goodwill(1000)
    sale.end_refund(sale.gateway.refund_at(first.reference), "failed")
    assert "has had $10.00 in other" in support.get(order_url(sale.order, "send-again")).text
    send(support, sale.order, "send-again", already_refunded="true")
    assert (back(sale), owed()) == (1000, [])


@sandbox
def test_a_refund_to_send_as_well_outlives_its_failure_and_a_dispute(sale):
    sale.refund_outside(1000)
    sale.failed_goodwill(2000, already_refunded=False)
    sale.end_dispute(sale.dispute(8500), "won")
    assert (back(sale), owed()) == (3000, [])


@sandbox
def test_the_api_names_the_failed_refund_and_sends_it_again(sale, staff_api):
    failed, route = sale.failed_goodwill(1000), f"staff/orders/{sale.order.pk}/refunds/"
    refused = post(staff_api, route, {"amount": 1000, "reason": "Late"}, key="k")
    assert (refused.status_code, refused.json()["failed_refunds"]) == (409, [str(failed.pk)])
    elsewhere = f"staff/orders/{sale.order.pk + 1}/refunds/{failed.pk}/send-again/"
    assert post(staff_api, elsewhere, {}).status_code == 404
    again = [post(staff_api, f"{route}{failed.pk}/send-again/", {}) for _repeat in range(2)]
    assert ([each.status_code for each in again], back(sale), owed()) == ([200, 409], 1000, [])


@sandbox
def test_the_orders_page_asks_before_it_approves(sale, waiting, support):
    sale.refund_outside(UNIT)
    url, pressed = order_url(sale.order), {"act": "approve_and_restock", "return": waiting.pk}
    assert 'name="already_refunded"' in support.get(url).text
    assert "at the gateway" in told(support.post(url, pressed, follow=True))[0]
    page = support.post(url, pressed | {"already_refunded": "true"}, follow=True)
    assert (back(sale), Return.objects.get().restocked) == (UNIT, True)
    assert "left to refund for" not in " ".join(told(page))


@sandbox
def test_the_orders_page_names_no_amount_that_the_answer_could_change(sale, waiting, support):
    sale.refund_outside(9000)
    assert "Approving refunds" not in support.get(order_url(sale.order)).text


@sandbox
def test_bulk_actions_leave_such_an_order_alone(sale, support):
    ship_some(sale.order, 3)
    return_ = ask_return(sale.order)[0]
    sale.refund_outside(UNIT)
    assert "at the gateway" in act(support, "/admin/orders/return/", "approve", return_)[0]
    confirmed = {"action": "cancel", "refunding": f"{sale.order.pk}:{UNIT}"}
    confirmed["_selected_action"] = sale.order.pk
    refusal = said(support.post("/admin/orders/order/", confirmed))[-1]
    assert ("at the gateway" in refusal, back(sale)) == (True, UNIT)


@sandbox
def test_cancelling_units_announces_what_the_answer_leaves(sale, support):
    sale.refund_outside(1000)
    form = filled(support, sale.order, "cancel-units", **units(sale.order, 1))
    assert (
        "already_refunded" in send(support, sale.order, "cancel-units", form).context["form"].errors
    )
    form["already_refunded"] = "true"
    announced = send(support, sale.order, "cancel-units", form).context["form"].announced
    assert announced.endswith("refunds $13.75.")
    send(support, sale.order, "cancel-units", form, announced=announced)
    assert (back(sale), fresh(sale.order).items[0].cancelled_quantity) == (UNIT, 1)


@sandbox
def test_a_refund_for_no_goods_is_explained_as_goodwill_and_not_asked_about_again(
    sale, waiting, support
):
    sale.refund_outside(1000)
    link = f"{order_url(sale.order, 'refund')}?explain"
    assert link in support.get(order_url(sale.order)).text
    send(support, sale.order, "refund", form_on(support.get(link)), reason="Dent")
    approve(waiting)
    assert back(sale) == 1000 + UNIT
