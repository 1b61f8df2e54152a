"""The forms on an order's page in the admin."""

from datetime import timedelta

import pytest
from django.utils import timezone

from orders import services
from orders.models import Order, OrderLine, Return, ShippingMethod, TaxRate
from payments.models import Refund, SandboxCharge
from shop.testing.factories import counters, make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.support.addresses import BERLIN, NEW_YORK
from tests.support.admin import act, form_on, in_two_tabs
from tests.support.order_page import filled, make_sizes, order_url, send, told, units
from tests.support.reversals import dispute

ORDERS, RETURNS = "/admin/orders/order/", "/admin/orders/return/"
TWICE = "This form was sent twice, and carried out once."
STALE = "The order has changed since you opened this page"


def refund(order, amount, key="colleague"):
    terms = {"request_id": key, "reason": "Late", "actor": "colleague"}
    services.refund_order(order_id=order.pk, amount=amount, **terms)


def ship_one(order, key="colleague", **tracking):
    terms = {"request_id": key, "lines": [(order.items[0].pk, 1)], "actor": "colleague"}
    return services.ship_units(order_id=order.pk, **terms, **tracking)[0]


def refunds():
    return list(Refund.objects.values_list("amount", flat=True))


@pytest.fixture
def sizes():
    return make_sizes(L=10, XL=3, XXL=0)


@pytest.fixture
def order(sizes):
    return pay(place((sizes[0], 3), address=BERLIN))


@pytest.fixture(params=["refund", "cancel-units", "swap", "ship", "reship", "return"])
def change(request, admin_client, order, sizes):
    """A page, its form ready to send, other values for it, and the rows that it makes."""
    page, line = request.param, order.items[0].pk
    if page in {"reship", "return"}:
        ship(order)
    one, two = units(order, "1"), units(order, "2")
    typed, other, rows = {
        "refund": ({"amount": "5", "reason": "Late"}, {"amount": "6"}, order.goodwillrefunds),
        "cancel-units": (one, two, order.cancellations),
        "swap": ({"swap": f"{line}:{sizes[1].pk}"}, {"swap": f"{line}:{sizes[2].pk}"}, order.swaps),
        "ship": (one, two, order.shipments),
        "reship": (one | {"reason": "Lost"}, two, order.replacements),
        "return": (one, two, order.returns),
    }[page]

    def ready():
        form = filled(admin_client, order, page, **typed)
        return form_on(send(admin_client, order, page, form)) if page == "cancel-units" else form

    return page, ready, other, rows


def test_a_form_acts_once_however_it_is_sent_again(admin_client, staff, order, change):
    page, ready, other, rows = change
    form = ready()
    answers = race(in_two_tabs(staff, order_url(order, page), form))
    assert [answer.url for answer in answers] == [order_url(order)] * 2
    assert TWICE in told(send(admin_client, order, page, form))
    went_back = send(admin_client, order, page, form, **other)
    assert "sent before with other values" in went_back.text
    assert other.items() <= form_on(went_back).items()
    assert form_on(went_back)["form_token"] != form["form_token"]
    assert (rows.count(), audit()) == (1, [])


def test_a_stale_form_asks_again_and_keeps_what_was_typed(admin_client, order, change):
    page, ready, other, rows = change
    stale = ready() | other
    send(admin_client, order, page, ready())
    answer = send(admin_client, order, page, stale)
    assert STALE in answer.text
    assert other.items() <= form_on(answer).items()
    assert rows.count() == 1


def test_a_stale_refund_goes_through_once_it_is_confirmed(admin_client, order):
    form = filled(admin_client, order, "refund", amount="12.50", reason="Scuffed <b>box</b>")
    refund(order, 500)
    asked = send(admin_client, order, "refund", form)
    assert "$25.00 of $30.00 is left to refund." in asked.text
    done = send(admin_client, order, "refund", form_on(asked))
    assert (told(done), refunds()) == (["$12.50 has been refunded."], [500, 1250])
    assert "Goodwill: “Scuffed &lt;b&gt;box&lt;/b&gt;”" in done.text


@pytest.mark.parametrize(
    ("amount", "problem"),
    [
        ("30.01", "$30.00 is left to refund."),
        ("0", "Use an amount above zero."),
        ("1.005", "more decimals"),
        ("12,50", "Enter a number."),
    ],
)
def test_a_refused_amount_is_explained_and_can_be_corrected(admin_client, order, amount, problem):
    refused = send(admin_client, order, "refund", amount=amount, reason="Late")
    assert problem in refused.context["form"].errors["amount"][0]
    send(admin_client, order, "refund", form_on(refused), amount="30")
    assert (refunds(), order.goodwillrefunds.get().reason) == ([3000], "Late")
    gone = admin_client.get(order_url(order, "refund"), follow=True)
    assert told(gone) == ["This order has nothing left to refund."]


def test_a_refund_that_failed_or_is_unconfirmed_is_not_called_done(
    admin_client, order, monkeypatch
):
    SandboxCharge.objects.update(amount=1)
    [failed] = told(send(admin_client, order, "refund", amount="5", reason="Late"))
    assert "failed, so the customer is still owed it" in failed
    monkeypatch.setattr("payments.calls.repay", lambda refund: None)
    page = send(
        admin_client, order, "refund", amount="6", reason="Late", despite_failed_refund="on"
    )
    [waiting] = told(page)
    assert ("$6.00" in waiting, "has not confirmed" in waiting) == (True, True)
    assert "On its way" in page.text


def test_cancelling_units_names_the_refund_first_and_again_if_it_changes(admin_client, order):
    asked = send(admin_client, order, "cancel-units", **units(order, 1), reason="Torn")
    assert "Cancel units and refund $10.00" in asked.text
    asked = send(admin_client, order, "cancel-units", form_on(asked), **units(order, 2))
    refund(order, 1500)
    asked = send(admin_client, order, "cancel-units", form_on(asked))
    assert ("Cancel units and refund $15.00" in asked.text, refunds()) == (True, [1500])
    done = send(admin_client, order, "cancel-units", form_on(asked))
    assert told(done)[-1] == "$15.00 has been refunded."
    for shown in ["2 cancelled", "1 to ship", "Units cancelled: “Torn”"]:
        assert shown in done.text


@pytest.mark.parametrize(
    ("count", "problem"), [("0", "at least one unit"), ("4", "Choose up to 3."), ("x", "whole")]
)
def test_a_wrong_number_of_units_is_explained(admin_client, order, count, problem):
    refused = send(admin_client, order, "ship", **units(order, count), tracking_number="T1")
    assert (problem in refused.text, form_on(refused)["tracking_number"]) == (True, "T1")
    assert not order.shipments.exists()


def test_cancel_and_refund_announces_only_what_it_will_refund(admin_client, order, sizes):
    other = pay(place(sizes[0]))
    ship_one(order)
    refund(other, 400)
    own_page = admin_client.get(order_url(order))
    assert "Cancel and refund $20.00" in own_page.text
    chosen = {"action": "cancel", "_selected_action": [order.pk, other.pk]}
    question = admin_client.post(ORDERS, chosen)
    assert "Cancel 2 orders and refund $26.00" in question.text
    refund(other, 100, key="again")
    answer = admin_client.post(ORDERS, form_on(question), follow=True)
    assert "Cancelling it now would refund $5.00." in told(answer)[0]
    assert (refunds(), fresh(other).status) == ([400, 100, 2000], "paid")
    again = send(admin_client, order, "change", form_on(own_page), act="cancel")
    assert told(again) == [f"The rest of {order} has been cancelled already."]


def test_a_new_address_that_costs_more_needs_the_total_to_be_kept(admin_client):
    post = ShippingMethod.objects.create(name="Post", price=500)
    TaxRate.objects.create(country="US", percent=10)
    order = pay(place(make_variant(), address=BERLIN, shipping_method=post.pk))
    switched = send(admin_client, order, "address", country="US", name="Ann", update="")
    assert ("ZIP code" in switched.text, form_on(switched)["name"]) == (True, "Ann")
    wrong = send(admin_client, order, "address", form_on(switched), **NEW_YORK | {"region": ""})
    assert list(wrong.context["form"].errors) == ["region"]
    asked = send(admin_client, order, "address", form_on(wrong), region="NY")
    assert "and $15.00 was paid" in asked.text
    assert ("Keep the total at $15.00" in asked.text, fresh(order).address) == (True, BERLIN)
    form = form_on(asked) | {"keep_total": "on"}
    assert told(send(admin_client, order, "address", form)) == ["The address has been changed."]
    assert (fresh(order).address, fresh(order).total) == (NEW_YORK, 1500)
    assert "already" in told(send(admin_client, order, "address", form))[0]
    assert STALE in send(admin_client, order, "address", form, name="Bo").text


def test_an_address_typed_while_the_order_was_shipped_is_refused_and_kept(admin_client, order):
    form = filled(admin_client, order, "address", line1="Torstraße 2")
    ship(order)
    refused = send(admin_client, order, "address", form)
    assert "All of this order has been shipped." in refused.text
    assert (form_on(refused)["line1"], fresh(order).address) == ("Torstraße 2", BERLIN)


def test_a_swap_shows_what_is_available_and_refuses_what_is_not(admin_client, order, sizes):
    line, (large, larger, largest) = order.items[0].pk, sizes
    refused = send(admin_client, order, "swap", swap=f"{line}:{largest.pk}")
    for shown in [f"{sizes[1]}: 3 available", "(XXL): none available", "is sold out"]:
        assert shown in refused.text
    done = send(admin_client, order, "swap", form_on(refused), swap=f"{line}:{larger.pk}")
    assert told(done) == ["Swapped L for XL."]
    assert (counters(large)[2], counters(larger)[2]) == (0, 3)


def test_parcels_are_listed_with_links_and_corrected_one_by_one(admin_client, order):
    send(admin_client, order, "ship", **units(order, 1), carrier="ups", tracking_number="A1")
    page = send(admin_client, order, "change", act="ship", carrier="Van", tracking_number="B2")
    assert "tracknum=A1" in page.text
    first = f"parcels/{order.shipments.first().pk}"
    stale = filled(admin_client, order, first, tracking_number="A3")
    assert "not removed" in send(admin_client, order, first, tracking_number="").text
    assert "tracknum=A2" in send(admin_client, order, first, tracking_number="A2").text
    assert STALE in send(admin_client, order, first, stale).text
    parcels = order.shipments.values_list("carrier", "tracking_number")
    assert [(name.upper(), number) for name, number in parcels] == [("UPS", "A2"), ("VAN", "B2")]
    assert admin_client.get(order_url(pay(place(make_variant())), first)).status_code == 404


def test_the_ship_button_of_a_stale_page_asks_first(admin_client, order):
    form = filled(admin_client, order, "change", act="ship", tracking_number="T1")
    services.change_order_address_as_staff(order_id=order.pk, address=NEW_YORK, actor="colleague")
    asked = send(admin_client, order, "change", form)
    assert "Nothing was shipped" in told(asked)[0]
    assert ("350 Fifth Avenue" in asked.text, fresh(order).status) == (True, "paid")
    send(admin_client, order, "ship", form_on(asked))
    assert (fresh(order).status, fresh(order).tracking_number) == ("shipped", "T1")


@pytest.mark.parametrize("warning", ["flagged: Disputed", "pre-order that is not due"])
def test_shipping_a_flagged_order_or_an_early_pre_order_needs_a_tick(admin_client, order, warning):
    if "flagged" in warning:
        Order.objects.update(flag=Order.Flag.DISPUTED)
    else:
        OrderLine.objects.update(ships_on=timezone.localdate() + timedelta(days=2))
    ticked = {"action": "ship", "_selected_action": order.pk}
    assert warning in admin_client.post(ORDERS, ticked).text
    listed = admin_client.post(ORDERS, ticked | {"confirmed": "yes"}, follow=True)
    assert warning in told(listed)[0]
    asked = send(admin_client, order, "change", act="ship", tracking_number="T1")
    unticked = send(admin_client, order, "ship", form_on(asked))
    assert (warning in unticked.text, fresh(order).status) == (True, "paid")
    send(admin_client, order, "ship", form_on(unticked), anyway="on")
    assert (fresh(order).status, fresh(order).tracking_number) == ("shipped", "T1")


def test_what_is_in_stock_ships_ahead_of_a_pre_order_without_a_tick(admin_client, sizes):
    order = pay(place(sizes[0], sizes[1]))
    OrderLine.objects.filter(variant=sizes[1]).update(ships_on=timezone.localdate() + timedelta(2))
    page = send(admin_client, order, "ship")
    assert [line.shipped_quantity for line in fresh(order).items] == [1, 0]
    assert "Pre-order, ships on" in page.text


def test_a_replacement_and_its_original_link_to_each_other(admin_client, order):
    page = send(admin_client, ship(order), "reship", **units(order, 2), reason="Lost")
    new = order.replacements.get().new_order
    assert (new.total, new.items[0].quantity) == (0, 2)
    assert f'href="{order_url(new)}"' in page.text
    assert f'href="{order_url(order)}"' in admin_client.get(order_url(new)).text


def test_an_exchange_is_opened_and_approved_on_the_orders_page(admin_client, order, sizes):
    wanted = {f"exchange_{order.items[0].pk}": sizes[1].pk}
    refused = send(admin_client, ship(order), "return", **wanted)
    assert "Say how many units" in refused.text
    opened = send(admin_client, order, "return", form_on(refused), **units(order, 1))
    done = send(admin_client, order, "change", form_on(opened), act="approve_and_restock")
    assert done.redirect_chain == [(order_url(order), 302)]
    new = order.replacements.get().new_order
    assert (new.items[0].variant, refunds(), "1 returned" in done.text) == (sizes[1], [], True)
    listing = admin_client.get(RETURNS).text
    for shown in ["Exchange for XL", f"Goes out as order {new.pk}", "None: an exchange"]:
        assert shown in listing


def test_a_return_says_when_less_is_left_than_it_is_worth(admin_client, order):
    refund(ship(order), 2600)
    opened = send(admin_client, order, "return", **units(order, 1))
    assert "Approving refunds $4.00" in opened.text
    assert "Only $4.00" in act(admin_client, RETURNS, "approve", Return.objects.get())[0]
    assert "$4.00 of $10.00" in admin_client.get(RETURNS).text


def test_the_list_of_orders_has_its_bar_of_actions(admin_client, order):
    # Django draws the bar from admin/orders/order/actions.html, if there is such a template.
    listing = admin_client.get(ORDERS).text
    for name in ["pack", "ship", "cancel"]:
        assert f'<option value="{name}">' in listing
    assert "Select all, on every page" in listing
    assert "9999999999" not in listing
    assert "action-counter" in admin_client.get("/admin/catalog/product/").text


def exchange(order, size):
    """The free order, shipped."""
    line = order.items[0].pk
    terms = {"request_id": "exchange", "lines": [(line, 1)], "exchanges": {line: size.pk}}
    return_, _made = services.open_return(order_id=order.pk, actor="staff", **terms)
    services.approve_return(return_id=return_.pk, restock=True, actor="staff")
    return ship(order.replacements.get().new_order)


def test_the_timeline_says_what_is_returned_and_for_what(admin_client, order, sizes):
    exchange(ship(order), sizes[1])
    page = send(admin_client, order, "return", **units(order, 2)).text
    first, second = order.returns.order_by("pk")
    assert f"{first} requested: 1 \xd7 {order.items[0]} in exchange for XL." in page
    assert f"{second} requested: 2 \xd7 {order.items[0]} worth $20.00." in page


def test_a_return_from_a_free_order_is_refunded_on_the_paid_one(admin_client, order, sizes):
    free = exchange(exchange(ship(order), sizes[1]), sizes[0])
    opened = send(admin_client, free, "return", **units(free, 1))
    assert f"{free.returns.get()}, $10.00" in opened.text
    assert f"refunds them on order {order.pk}." in opened.text
    assert ("Placed." in opened.text, "all that is left" in opened.text) == (False, False)

    [said] = act(admin_client, RETURNS, "approve", free.returns.get())
    assert (said.startswith("Approved"), fresh(order).refunded) == (True, 1000)
    assert "of $10.00" not in admin_client.get(RETURNS).text
    assert (
        f"Refunding $10.00 for goods of order {free.pk}." in admin_client.get(order_url(order)).text
    )


def test_cancelling_a_replacement_names_its_refund_first(admin_client, order):
    original = send(admin_client, ship(order), "reship", **units(order, 3), reason="Lost").text
    assert ("3 reshipped" in original, order_url(order, "reship") in original) == (True, False)
    new = order.replacements.get().new_order
    asked = send(admin_client, new, "cancel-units", **units(new, 1))
    done = send(admin_client, new, "cancel-units", form_on(asked))
    assert "$10.00 has been refunded." in told(done)
    assert "Cancel and refund $20.00" in done.text
    admin_client.post(order_url(new), {"act": "cancel", "refunding": f"{new.pk}:2000"})
    assert (fresh(new).status, fresh(order).refunded) == ("cancelled", 3000)


def test_the_replacement_of_a_disputed_order_ships_only_with_a_tick(admin_client, order):
    dispute(ship(order))
    made = send(admin_client, order, "reship", **units(order, 1), reason="Lost")
    assert "It waits until the flag is cleared." in told(made)[0]
    new = order.replacements.get().new_order
    page = admin_client.post(order_url(new), {"act": "pack"}, follow=True)
    for shown in ["is flagged: Disputed", f"payment of order {order.pk}", "A dispute is open"]:
        assert shown in page.text
    refused = send(admin_client, new, "ship")
    assert fresh(new).status == "paid"
    send(admin_client, new, "ship", form_on(refused), anyway="on")
    assert fresh(new).status == "shipped"
