"""The staff's buttons: they ask before refunding, can be pressed twice, and tell the truth."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from backoffice.files import downloads
from orders import services
from orders.models import Order, Return, StaffNote
from payments.models import Refund, SandboxCharge
from shop.testing.factories import counters, make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import fresh, pay, place, ship
from spreadsheets.orders import picking
from tests.backoffice.test_admin import ORDERS, page, trade
from tests.spreadsheets.samples import records
from tests.support.admin import act, form_on, in_two_tabs, open_form, said, submit

EXPORTS = "/admin/spreadsheets/fileimport/exports/"


def ask_to_cancel(client, *orders, **extra):
    chosen = {"action": "cancel", "index": 0, "_selected_action": [each.pk for each in orders]}
    return client.post(ORDERS, chosen | extra)


def press(client, order, button, **fields):
    return said(submit(client, page(Order, "change", order.pk), **fields | {"act": button}))[-1]


def test_cancelling_names_the_orders_and_the_sum_first(admin_client, staff):
    variant = make_variant(price=1250)
    orders = [pay(place(variant)), pay(place(variant)), place(variant), ship(pay(place(variant)))]
    question = ask_to_cancel(admin_client, *orders)
    assert not Order.objects.filter(status="cancelled").exists()
    assert "Cancel 3 orders and refund $25.00" in question.text
    assert all(f">{order}<" in question.text for order in orders)
    race(in_two_tabs(staff, ORDERS, form_on(question)))
    assert [fresh(order).status for order in orders] == [*["cancelled"] * 3, "shipped"]
    assert list(Refund.objects.values_list("amount", flat=True)) == [1250, 1250]
    assert said(admin_client.post(ORDERS, form_on(question)))[0].endswith("cancelled already.")


def test_a_confirmation_covers_only_the_orders_and_refunds_that_it_showed(admin_client):
    variant = make_variant()
    paid, unpaid = pay(place(variant)), place(variant)
    form = form_on(ask_to_cancel(admin_client, paid, select_across=1))
    own_page = open_form(admin_client, page(Order, "change", unpaid.pk))
    newer = place(variant)
    pay(unpaid)
    assert "has been paid since" in " ".join(said(admin_client.post(ORDERS, form)))
    assert "has been paid since" in press(admin_client, unpaid, "cancel", **own_page)
    statuses = [fresh(order).status for order in [paid, unpaid, newer]]
    assert statuses == ["cancelled", "paid", "pending"]


def test_a_post_without_its_pages_hidden_fields_is_refused_as_stale(admin_client):
    variant = make_variant()
    order, before = pay(place(variant)), counters(variant)
    own_page, stock = page(Order, "change", order.pk), page(type(variant), "change", variant.pk)
    for url, body, told in [
        (own_page, {"act": "ship"}, "the order has changed"),
        (own_page, {"act": "cancel"}, "was not cancelled"),
        (own_page, {"act": "cancel", "refunding": order.pk}, "was not cancelled"),
        (f"{ORDERS}{order.pk}/notes/", {"staff_note": "Rang"}, "out of date"),
        (EXPORTS, {"download": "pick-list"}, "out of date"),
        (stock, {"delta": 1, "reason": "Found"}, "out of date"),
    ]:
        assert told in admin_client.post(url, body, follow=True).text, body
    assert (fresh(order).status, counters(variant)) == ("paid", before)
    assert not StaffNote.objects.exists()


def test_a_button_that_changed_nothing_says_so(admin_client):
    order = pay(place(make_variant()))
    assert "number was not saved" in press(admin_client, order, "pack", tracking_number="T0")
    assert press(admin_client, order, "pack") == f"{order} is being packed already."
    assert press(admin_client, order, "ship", tracking_number="T1") == "Shipped: 1."
    assert "shipped already" in press(admin_client, order, "ship", tracking_number="T1")
    cleared = open_form(admin_client, page(Order, "change", order.pk)) | {"tracking_number": ""}
    assert "not removed" in press(admin_client, order, "ship", **cleared)
    again = admin_client.post(ORDERS, {"action": "ship", "_selected_action": order.pk})
    assert "shipped already" in again.text
    assert "number changed" in press(admin_client, order, "ship", tracking_number="T2")
    assert "none of those" in act(admin_client, f"{ORDERS}?status__exact=paid", "pack", order)[-1]


@pytest.mark.parametrize(
    ("first", "second", "told"),
    [
        ("approve", "approve_and_restock", "already been approved, without restocking"),
        ("approve_and_restock", "approve", "already been approved and restocked"),
        ("reject", "reject", "already been rejected"),
    ],
)
def test_deciding_a_return_again_says_what_stands(admin_client, first, second, told):
    _, variant = trade()
    act(admin_client, page(Return, "changelist"), first, Return.objects.get())
    before = counters(variant)
    assert told in act(admin_client, page(Return, "changelist"), second, Return.objects.get())[-1]
    assert counters(variant) == before


def test_a_row_that_left_the_filtered_list_is_named_and_not_skipped_in_silence(admin_client):
    variant, paid_only = make_variant(), f"{ORDERS}?status__exact=paid"
    stays, moves = pay(place(variant)), pay(place(variant))
    form = form_on(ask_to_cancel(admin_client, stays, moves))
    services.pack_order(order_id=moves.pk, actor="packer")
    assert said(admin_client.post(paid_only, form)) == [
        f"{moves} has changed and is no longer in this list, so it was left alone.",
        "Cancelled: 1.",
    ]
    assert (fresh(stays).status, fresh(moves).status) == ("cancelled", "packing")


@pytest.mark.parametrize(("typed", "told"), [("", "shipped already"), ("T2", "T2 was not saved")])
def test_a_stale_page_does_not_replace_a_colleagues_tracking_number(admin_client, typed, told):
    order = pay(place(make_variant()))
    stale = open_form(admin_client, page(Order, "change", order.pk))
    services.ship_order(order_id=order.pk, actor="colleague", tracking_number="T1")
    assert told in press(admin_client, order, "ship", **stale | {"tracking_number": typed})
    assert fresh(order).tracking_number == "T1"
    current = open_form(admin_client, page(Order, "change", order.pk))
    press(admin_client, order, "ship", **current | {"tracking_number": "T3"})
    assert fresh(order).tracking_number == "T3"


def test_a_refund_that_the_gateway_refuses_is_reported_by_the_button_that_sent_it(admin_client):
    returned, variant = trade()
    cancelled, refunds = pay(place(variant)), page(Refund, "changelist")
    SandboxCharge.objects.update(amount=1)

    def errors(url, **form):
        shown = admin_client.post(url, form, follow=True).context["messages"]
        return [str(message) for message in shown if message.level_tag == "error"]

    def failure(order, amount):
        owed = "failed, so the customer is still owed it. More than is left of the charge."
        return [f"The refund of {amount} for {order} {owed}"]

    own_page, returns = page(Order, "change", cancelled.pk), page(Return, "changelist")
    assert errors(own_page, **open_form(admin_client, own_page), act="cancel") == failure(
        cancelled, "$10.00"
    )
    again = {"action": "send_again", "_selected_action": Refund.objects.get(status="failed").pk}
    assert errors(refunds, **again) == failure(cancelled, "$10.00")
    approve = {"action": "approve", "_selected_action": Return.objects.get().pk}
    assert errors(returns, **approve) == failure(returned, "$5.00")


def test_a_refund_that_was_paid_back_by_hand_is_not_listed_as_merely_failed(admin_client):
    order, refunds = pay(place(make_variant())), page(Refund, "changelist")
    SandboxCharge.objects.update(amount=1)
    services.cancel_order_as_staff(order_id=order.pk, actor="support")
    assert "Failed, settled by hand" not in admin_client.get(refunds).text
    act(admin_client, refunds, "dismiss", Refund.objects.get())
    assert "Failed, settled by hand" in admin_client.get(refunds).text
    assert "has no note" in act(admin_client, refunds, "dismiss", Refund.objects.get())[-1]


def test_an_order_that_does_not_exist_is_a_message_in_the_admin(admin_client):
    answer = admin_client.get(page(Order, "change", 999_999))
    assert (answer.status_code, answer.url) == (302, "/admin/")
    assert "999999" in said(answer)[0]


def packing_form(client):
    return {**open_form(client, EXPORTS), "download": "pick-list"}


def listed(response):
    return [int(row["order"]) for row in records(response.getvalue().decode())]


@pytest.fixture
def paid():
    variant = make_variant()
    return [pay(place(variant)).pk for _ in range(4)]


@pytest.mark.parametrize("at_once", [1, 2])
def test_a_double_click_gets_the_same_pick_list(admin_client, staff, paid, monkeypatch, at_once):
    monkeypatch.setattr(downloads, "PICK_LIST_ORDERS", 3)
    answers = race(in_two_tabs(staff, EXPORTS, packing_form(admin_client)), at_once=at_once)
    assert [listed(answer) for answer in answers] == [paid[:3]] * 2
    assert listed(admin_client.post(EXPORTS, packing_form(admin_client))) == paid[3:]


@pytest.mark.parametrize("same_page", [True, False])
def test_a_click_in_the_middle_of_packing(admin_client, staff, paid, monkeypatch, same_page):
    form, take, meanwhile = packing_form(admin_client), picking.pick_free_orders, []
    first, second = in_two_tabs(
        staff, EXPORTS, form, form if same_page else packing_form(admin_client)
    )

    def interrupt(order_ids, **terms):
        if paid[2] in order_ids:
            monkeypatch.setattr(picking, "pick_free_orders", take)
            meanwhile.append(in_background(second).result())
        return take(order_ids=order_ids, **terms)

    monkeypatch.setattr(picking, "PICKED_AT_ONCE", 2)
    monkeypatch.setattr(picking, "pick_free_orders", interrupt)
    lists = [listed(first()), listed(meanwhile[0])]
    assert lists == ([paid, paid] if same_page else [paid[:2], paid[2:]])


def test_a_page_left_open_does_not_pass_off_an_old_pick_list_as_new(admin_client, paid):
    form = packing_form(admin_client)
    admin_client.post(EXPORTS, form)
    newer = pay(place(make_variant()))
    with time_machine.travel(timezone.now() + timedelta(minutes=5)):
        again = admin_client.post(EXPORTS, form, follow=True)
    assert "already made a pick list" in again.text
    assert listed(admin_client.post(EXPORTS, {**form_on(again), "download": "pick-list"})) == [
        newer.pk
    ]


def test_with_nothing_to_pack_there_is_a_message_and_no_empty_list(admin_client):
    answer = admin_client.post(EXPORTS, packing_form(admin_client), follow=True)
    assert "No paid order is waiting" in answer.text
