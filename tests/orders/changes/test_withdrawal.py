"""Withdrawing from the contract, and deducting from a return."""

import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import timezone

from branding.models import Page
from branding.pages import publish_edit
from core.errors import Invalid, WrongState
from coupons.services import claim_coupon
from orders import services
from orders.changes.withdrawals import carry_out_due_withdrawals
from orders.fulfilment.packing import NOT_FLAGGED, lines_to_pick
from orders.links import private_url
from orders.models import Order, OrderLine, Return, Shipment, ShippingMethod, TaxRate, Withdrawal
from orders.refunds.balances import balance_of
from shop.testing.factories import counters, make_coupon, make_set, make_variant
from shop.testing.shopping import audit, fresh, pay, place, post, ship
from spreadsheets.orders import export_money
from tests.support import order_changes as changes
from tests.support import reversals
from tests.support.addresses import BERLIN
from tests.support.buyers import new_mails
from tests.support.languages import offer_languages


@pytest.fixture(autouse=True)
def withdrawal_is_on(settings):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    TaxRate.objects.create(country="DE", percent=19, included=True)
    ShippingMethod.objects.create(name="Post", price=490)
    yield
    assert audit() == []


@pytest.fixture
def tees():
    return changes.sizes(9, 9, price=1950)


@pytest.fixture
def order(tees, customer):
    """39.00 and 4.90."""
    order = buy((tees[0], 2), customer=customer)
    new_mails()
    return order


def buy(*wanted, **terms):
    method = ShippingMethod.objects.get().pk
    return pay(place(*wanted, address=BERLIN, shipping_method=method, **terms))


def come_back(withdrawal, **more):
    return [changes.approve(each, **more) for each in withdrawal.returns.all()]


def ago(days):
    return timezone.now() - timedelta(days=days)


def send_form(bought, **typed):
    typed = {"order": bought.pk, "email": bought.email, "request_id": "a"} | typed
    return Client().post("/withdraw/", typed | {"confirm": "yes"})


def test_withdrawing_from_everything_gives_one_refund_with_the_shipping(order, api, staff_api):
    ship(order)
    answers = [post(api, f"orders/{order.pk}/withdrawal/", {}, key="a") for _ in range(2)]
    assert [each.status_code for each in answers] == [201, 200]
    assert post(api, f"orders/{order.pk}/withdrawal/", {}, key="b").status_code == 409
    _shipped, received, send_back = (each.body for each in new_mails())
    assert f"all of order {order.pk}" in received
    assert re.search(r"on \d+ \w+ \d{4}, \d\d:\d\d", received)
    assert "$39.00" in send_back
    assert "shipping of $4.90" in send_back
    [number] = answers[0].json()["returns"]
    assert post(staff_api, f"staff/returns/{number}/reject/").status_code == 409
    assert post(staff_api, f"staff/returns/{number}/approve/", {}).json()["shipping"] == 490
    assert [(each.amount, each.tax) for each in fresh(order).refunds] == [(4390, order.tax)]


def test_half_gets_no_shipping_and_the_other_half_gets_it_once(order):
    ship(order)
    halves = [changes.withdraw(order, 1), changes.withdraw(order, 1)]
    come_back(halves[1])
    assert changes.refunds(order) == [1950]
    come_back(halves[0])
    come_back(halves[0])
    assert changes.refunds(order) == [1950, 2440]


def test_unshipped_units_are_cancelled_even_while_they_are_packed(order, tees):
    changes.pack(order)
    changes.withdraw(order)
    assert (fresh(order).status, changes.refunds(order)) == ("cancelled", [4390])
    assert counters(tees[0]) == (9, 0, 0, 0)
    assert len(new_mails()) == 3


def test_the_shipping_goes_with_a_cancellation_if_that_comes_last(order):
    changes.ship_some(order)
    changes.send_back(order)
    changes.withdraw(order)
    assert changes.refunds(order) == [1950, 2440]


def test_an_ordinary_return_of_everything_keeps_the_shipping(order):
    changes.send_back(ship(order), 2)
    assert changes.refunds(order) == [3900]


def test_shipping_that_a_coupon_waived_is_not_refunded(tees, customer):
    coupon = make_coupon(free_shipping=True)
    claim_coupon(customer_id=customer.pk, code=coupon.code)
    order = ship(buy((tees[0], 2), customer=customer, coupon=coupon.code))
    [return_] = come_back(changes.withdraw(order))
    assert (return_.shipping, changes.refunds(order)) == (0, [order.total])


def test_open_exchanges_and_replacements_are_withdrawn_from_too(order, tees):
    ship(order)
    replacement, _ = changes.reship(order, tees[0])
    exchange, _ = changes.ask_return(order, exchange_for=tees[1])
    withdrawal = changes.withdraw(order)
    assert fresh(replacement).status == "cancelled"
    with pytest.raises(WrongState):
        services.reject_return(return_id=exchange.pk, actor="staff")
    come_back(withdrawal)
    assert (changes.refunds(order), Order.objects.count()) == ([1950, 2440], 2)
    assert any("now part of it" in each.body for each in new_mails())


def test_withdrawing_from_one_line_of_a_return_leaves_the_exchange_of_another(tees):
    order = fresh(ship(buy(tees[0], make_variant(price=8000))))
    shirt, shoes = (line.pk for line in order.items)
    services.request_return(
        customer=order.customer,
        order_id=order.pk,
        request_id="both",
        lines=[services.ReturnedUnits(shirt, 1), services.ReturnedUnits(shoes, 1)],
        exchanges={shirt: tees[1].pk},
    )
    come_back(changes.withdraw(order, 1, line=1))
    assert changes.refunds(order) == [8000]
    assert order.replacements.get().new_order.items[0].variant_id == tees[1].pk


def test_one_of_two_units_that_are_exchanged_together_cannot_be_withdrawn_from(order, tees):
    exchange, _ = changes.ask_return(ship(order), 2, exchange_for=tees[1])
    with pytest.raises(Invalid):
        changes.withdraw(order, 1)
    assert exchange.lines.get().exchange_for == tees[1]
    come_back(changes.withdraw(order, 2))
    assert changes.refunds(order) == [4390]


def test_a_withdrawal_in_words_does_not_keep_the_rest_of_the_order_open(order):
    send_form(ship(order), items="One of the shirts")
    Shipment.objects.update(created_at=ago(30))
    with pytest.raises(WrongState):
        changes.withdraw(order)
    waiting, lines = Withdrawal.objects.get(), [services.LineUnits(order.items[0].pk, 1)]
    services.carry_out_withdrawal(
        order_id=order.pk, withdrawal_id=waiting.pk, actor="staff", lines=lines
    )
    assert Return.objects.get().amount == 1950


def test_a_match_and_a_miss_are_answered_at_the_same_moment(order, monkeypatch):
    clock, answered = [0.0], []

    def work(*, order_id, **given):
        clock[0] += 0.2 if order_id == order.pk else 0

    def sleep(seconds):
        answered.append(clock[0] + seconds)

    monkeypatch.setattr(services, "withdraw_by_email", work)
    fake_time = SimpleNamespace(monotonic=lambda: clock[0], sleep=sleep)
    monkeypatch.setattr("orders.changes.withdrawals.time", fake_time)
    for number in (order.pk + 1, order.pk):
        send_form(order, order=number)
    assert answered == pytest.approx([0.5, 0.5])


def test_a_set_and_a_pre_order_are_withdrawn_from(tees):
    order = buy(make_set(tees[0], (make_variant(), 2), price=3000), changes.pre_order())
    [whole_set] = order.set_lines
    lines = [services.LineUnits(whole_set.pk, 1)]
    services.withdraw(customer=order.customer, order_id=order.pk, request_id="a", lines=lines)
    changes.withdraw(order)
    assert changes.refunds(order) == [3000, order.total - 3000]


@pytest.mark.parametrize(("days", "status"), [(28, 201), (30, 409)])
def test_the_days_allow_for_transit_whatever_the_return_window(order, api, settings, days, status):
    settings.SHOP_RETURN_DAYS = 1
    ship(order)
    Shipment.objects.update(created_at=ago(days))
    assert post(api, f"orders/{order.pk}/withdrawal/", {}, key="a").status_code == status


def test_it_is_refused_when_off_unpaid_or_another_buyers(order, api, tees, customer, settings):
    def status(of):
        return post(api, f"orders/{of.pk}/withdrawal/", {}, key="a").status_code

    unpaid = place(
        tees[0], customer=customer, address=BERLIN, shipping_method=order.shipping_method_id
    )
    assert (status(unpaid), status(buy(tees[0]))) == (409, 404)
    assert 'href="/withdraw/"' in Client().get("/cart/").text
    settings.SHOP_WITHDRAWAL_DAYS = 0
    assert (status(order), Client().get("/withdraw/").status_code) == (404, 404)
    assert 'href="/withdraw/"' not in Client().get("/cart/").text


def test_tickets_wait_for_staff_who_may_leave_them_out(tees, staff_api):
    order = buy(tees[0], make_variant(requires_shipping=False))
    withdrawal = changes.withdraw(order)
    assert (fresh(order).flag, changes.refunds(order)) == ("withdrawn", [])
    assert post(staff_api, f"staff/withdrawals/{withdrawal.pk}/take-back/").status_code == 409
    post(staff_api, f"staff/withdrawals/{withdrawal.pk}/carry-out/", {"keep_tickets": True})
    assert (fresh(order).flag, changes.refunds(order)) == ("", [2440])
    assert any("stay yours" in each.body for each in new_mails())


def test_money_refunded_at_the_gateway_is_not_sent_again_unasked(order, staff_api):
    reversals.refund_at_the_gateway(order, 1950)
    withdrawal = changes.withdraw(order, 1)
    services.clear_flag(order_id=order.pk, actor="staff")
    assert (withdrawal.status, fresh(order).flag) == ("waiting", "withdrawn")
    post(staff_api, f"staff/withdrawals/{withdrawal.pk}/carry-out/", {"already_refunded": True})
    assert (changes.line_counters(order), changes.refunds(order)) == ([(0, 1, 0)], [1950])


def test_the_page_answers_alike_whether_or_not_the_order_matches(order, tees):
    def shown(answer, number):
        text = re.sub(r'\d\d:\d\d[\d:.+]*|value="\w{64}"|data-now="[^"]*"', "", answer.text)
        return answer.status_code, text.replace(f"order {number}.", "")

    other = buy(tees[0])
    new_mails()
    answers = [shown(send_form(order, order=n), n) for n in (order.pk, other.pk, 10**17)]
    assert answers[0] == answers[1] == answers[2]
    assert [each.to for each in new_mails()] == [[order.email]]


def test_the_form_names_goods_in_the_buyers_language(order, client, settings):
    offer_languages(settings, "en", "ko")
    OrderLine.objects.update(translations={"title": {"ko": "티셔츠"}})
    client.force_login(order.customer)
    path, korean = f"/orders/{order.pk}/withdraw/", {"Accept-Language": "ko"}
    assert client.get(path, headers=korean).text.count("티셔츠") == 1
    too_many = {"request_id": "a", f"line{order.items[0].pk}": 3}
    assert client.post(path, too_many, headers=korean).text.count("티셔츠") == 2


def test_the_orders_page_offers_it_until_nothing_is_left(order, client):
    client.force_login(ship(order).customer)
    offered = []
    for _half in range(2):
        changes.withdraw(order, 1)
        offered.append(f"/orders/{order.pk}/withdraw/" in client.get(f"/orders/{order.pk}/").text)
    assert offered == [True, False]


def test_the_first_step_sends_nothing(order):
    typed = {"order": f"#{order.pk}", "email": order.email, "request_id": "a"}
    assert "Confirm withdrawal" in Client().post("/withdraw/", typed).text
    assert not Withdrawal.objects.exists()


def test_a_stranger_only_holds_the_order_until_its_buyer_takes_that_back(order, tees):
    for _ in range(2):
        send_form(order, name="Go to https://evil.example", email=order.email.upper())
    [mail] = new_mails()
    assert "take it back" in mail.body
    assert "https://evil.example" not in mail.body
    assert carry_out_due_withdrawals().done == 0
    assert (counters(tees[0]), lines_to_pick().filter(NOT_FLAGGED).count()) == ((9, 0, 2, 0), 0)
    with pytest.raises(WrongState):
        services.clear_flag(order_id=order.pk, actor="staff")
    assert "Take it back" in Client().get(private_url(order)).text
    answer = {"withdrawal": order.withdrawals.get().pk, "answer": "take_back"}
    Client().post(private_url(order).replace("/?", "/withdrawal/?"), answer)
    Withdrawal.objects.update(due_at=ago(1))
    assert carry_out_due_withdrawals().done == 0
    assert (ship(order).status, changes.refunds(order)) == ("shipped", [])


@pytest.mark.parametrize("by", ["buyer", "clock"])
def test_one_that_waits_is_carried_out(order, by):
    send_form(order)
    if by == "buyer":
        answer = {"withdrawal": order.withdrawals.get().pk, "answer": "confirm"}
        Client().post(private_url(order).replace("/?", "/withdrawal/?"), answer)
    else:
        Withdrawal.objects.update(due_at=ago(1))
        carry_out_due_withdrawals()
    assert (fresh(order).status, fresh(order).flag) == ("cancelled", "")
    assert changes.refunds(order) == [4390]


def test_a_shipped_order_gets_its_return_at_once_and_that_can_be_taken_back(order, admin_client):
    send_form(ship(order))
    assert order.returns.get().status == "requested"
    submit(admin_client, order, "take-back")
    assert (order.returns.get().status, order.withdrawals.get().status) == (
        "rejected",
        "taken_back",
    )
    assert not any("not accepted" in each.subject for each in new_mails())


def test_items_in_words_are_chosen_by_the_buyer_or_by_staff(order, admin_client):
    line = order.items[0].pk
    send_form(order, items="One tee")
    typed = {"request_id": "a", "scope": "some", f"line{line}": 1}
    for _ in range(2):
        sent = Client().post(private_url(order).replace("/?", "/withdraw/?"), typed)
        assert sent.status_code == 302
    assert (fresh(order).flag, changes.refunds(order)) == ("", [1950])
    send_form(order, items="The other")
    submit(admin_client, order, "withdrawal", **{f"units_{line}": 1})
    assert (fresh(order).flag, changes.refunds(order)) == ("", [1950, 2440])


def test_guesses_and_mails_are_limited_for_each_address(order, settings):
    settings.SHOP_RATE_LIMITS = True
    for email in (order.email, "nobody@example.com"):
        answers = [send_form(order, email=email, request_id=n).status_code for n in range(6)]
        assert answers == [200] * 5 + [429]
    assert len(new_mails()) == 5
    assert changes.withdraw(order).status == "carried_out"
    assert fresh(order).flag == ""


def test_a_late_one_is_acknowledged_and_changes_nothing(order):
    ship(order)
    Shipment.objects.update(created_at=ago(60))
    send_form(order)
    assert "changed nothing" in new_mails()[-1].body
    assert not Return.objects.exists()


def test_a_return_whose_goods_never_come_can_be_closed_only_when_overdue(order, admin_client):
    return_ = changes.withdraw(ship(order)).returns.get()
    page = f"/admin/orders/order/{order.pk}/change/"
    for act in ("reject", "close"):
        assert f'value="{act}"' not in admin_client.get(page).text
        admin_client.post(page, {"act": act, "return": return_.pk})
    assert order.returns.get().status == "requested"
    for rows in (Return.objects, Withdrawal.objects):
        rows.update(created_at=ago(29))
    assert 'value="close"' in admin_client.get(page).text
    admin_client.post(page, {"act": "close", "return": return_.pk})
    assert "proof of posting" in new_mails()[-1].body
    changes.send_back(order, 2, by_staff=True)
    assert changes.refunds(order) == [4390]


def test_a_deduction_is_told_taxed_and_not_owed(order, admin_client):
    return_ = changes.withdraw(ship(order)).returns.get()
    typed = {"returned": return_.pk, "deduction": "11.90", "deduction_reason": "Stained"}
    submit(admin_client, order, "deduct", **typed)
    [refund] = fresh(order).refunds
    assert (refund.amount, refund.tax, balance_of(order).owed) == (3200, order.tax - 190, 0)
    *_rows, last = export_money(month=f"{timezone.localdate():%Y-%m}")
    assert (str(last[3]), str(last[6])) == ("-32.00", "-5.11")
    [approved] = [each.body for each in new_mails() if "approved" in each.subject]
    for text in (approved, Client().get(private_url(order)).text):
        assert "deducted $11.90. Reason: Stained" in text
        assert "Other refunds" not in text


@pytest.mark.parametrize(
    ("amount", "reason"), [(1951, "Worn"), (-1, "Worn"), (1, " "), (0, "Worn")]
)
def test_a_deduction_needs_a_reason_and_fits_the_goods(order, amount, reason):
    return_, _ = changes.ask_return(ship(order))
    with pytest.raises(Invalid):
        changes.approve(return_, deduction=amount, deduction_reason=reason)
    changes.approve(return_, deduction=1950, deduction_reason="Destroyed")
    with pytest.raises(WrongState):
        changes.approve(return_, deduction=5, deduction_reason="Second thoughts")
    assert changes.refunds(order) == []


def test_the_confirmation_carries_the_terms_that_were_accepted(tees):
    order = buy(tees[0])
    body = '<p>Old &amp; <a href="https://example.com/a">fair</a></p><p>1 &lt;b&gt; 2</p>'
    page = Page.objects.create(title="Terms", slug="terms", body=body, role="terms")
    Order.objects.filter(pk=order.pk).update(terms_version=publish_edit(page.pk).number)
    Page.objects.update(body="<p>Newer</p>")
    publish_edit(page.pk)
    [mail] = new_mails()
    assert "Old & fair (https://example.com/a)\n\n1 <b> 2" in mail.body
    assert "1 &lt;b&gt; 2" in mail.alternatives[0].content
    assert "/withdraw/" in mail.body
    assert "Newer" not in mail.body


def submit(client, order, name, **typed):
    path = f"/admin/orders/order/{order.pk}/{name}/"
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', client.get(path).text)
    assert client.post(path, dict(hidden) | typed).status_code == 302
