"""The list's filters and badges, staff notes, and the customer's page."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.core import mail
from django.utils.timezone import localdate

from backoffice.orders.order_badges import order_badges
from core.tasks import deliver_to_handlers
from orders import services
from orders.models import Order, StaffNote
from shop.testing.factories import api_client, make_customer, make_product, make_variant
from shop.testing.racing import race
from shop.testing.shopping import ADDRESS, pay, place, post, ship
from tests.backoffice.test_admin import ORDERS, page
from tests.backoffice.test_roles import member_of
from tests.orders.test_search import API
from tests.support.admin import form_on, in_two_tabs, open_form, said
from tests.support.guests import EMAIL, place_as_guest


def notes_of(order):
    return f"{ORDERS}{order.pk}/notes/"


def page_of(customer):
    return f"{ORDERS}customers/{customer.pk}/"


def test_both_lists_filter_by_product_and_flag(client):
    tee, cap = make_variant(sku="TEE"), make_variant()
    both, disputed = place(tee, make_variant(product=tee.product), cap), place(cap)
    Order.objects.filter(pk=disputed.pk).update(flag="disputed")
    client.force_login(packer := member_of("Packer"))
    for query, wanted in [
        ({"product": tee.product_id}, [both]),
        ({"product": cap.product_id}, [disputed, both]),
        ({"product": 10**9}, []),
        ({"flag": "any"}, [disputed]),
        ({"flag": "disputed", "product": cap.product_id}, [disputed]),
        ({"flag": "refunded_outside"}, []),
        ({"flag": "any", "search": "tee"}, []),
        ({"product": cap.product_id, "search": "tee"}, [both]),
    ]:
        answered = api_client(packer).get(API, query).json()["results"]
        assert [each["id"] for each in answered] == [each.pk for each in wanted]
        query["q"] = query.pop("search", "")
        assert list(client.get(ORDERS, query).context["cl"].result_list) == wanted
    assert client.get(ORDERS, {"product": "x"}).status_code == 302
    assert api_client(packer).get(API, {"product": "x"}).status_code == 400


@pytest.mark.parametrize(("role", "linked"), [("Support", True), ("Merchandiser", False)])
def test_a_product_links_to_its_orders_for_those_who_may_see_them(client, role, linked):
    product = make_variant().product
    client.force_login(member_of(role))
    shown = client.get(page(type(product), "change", product.pk)).text
    assert (f"{ORDERS}?product={product.pk}" in shown) == linked


def test_the_list_marks_orders_that_are_out_of_the_ordinary(admin_client):
    variant = make_variant()
    later = make_variant(product=make_product(ships_on=localdate() + timedelta(days=9)))
    partly, whole, flagged = (pay(place((variant, 2))) for _ in range(3))
    waiting, sent_early = pay(place(later)), ship(pay(place(later)))
    change = {"request_id": "k", "actor": "staff"}
    one = [services.LineUnits(partly.items[0].pk, 1)]
    services.ship_units(order_id=partly.pk, lines=one, **change)
    again, _ = services.replace_units(
        order_id=ship(whole).pk, lines=[services.Line(variant.pk, 1)], reason="Lost", **change
    )
    Order.objects.filter(pk=flagged.pk).update(flag="disputed")
    listed = admin_client.get(ORDERS).context["cl"].result_list
    marks = {
        mark: [order for order in listed if mark in order_badges(order)]
        for mark in ["Partly shipped", "Disputed", "Pre-order", "Replacement"]
    }
    assert list(marks.values()) == [[partly], [flagged], [waiting], [again]]
    assert sent_early in listed


@pytest.mark.parametrize("at_once", [1, 2])
def test_a_note_sent_twice_is_added_once(admin_client, staff, at_once):
    order = place(make_variant())
    form = open_form(admin_client, page(Order, "change", order.pk)) | {"staff_note": "<b>Rang"}
    answers = race(in_two_tabs(staff, notes_of(order), form), at_once=at_once)
    assert sum("sent twice" in said(answer)[-1] for answer in answers) == 1
    admin_client.post(notes_of(order), form | {"staff_note": "Typed after Back"})
    notes = StaffNote.objects.values_list("text", "author")
    assert list(notes) == [("<b>Rang", staff.email), ("Typed after Back", staff.email)]
    assert "&lt;b&gt;Rang" in admin_client.get(page(Order, "change", order.pk)).text


@pytest.mark.parametrize(("text", "why"), [("x" * 2001, "up to 2000"), ("  ", "required")])
def test_a_refused_note_keeps_what_was_typed(admin_client, text, why):
    order = place(make_variant())
    refused = admin_client.post(notes_of(order), {"staff_note": text, "form_token": uuid4()})
    assert why in refused.text
    assert form_on(refused)["staff_note"] == text
    admin_client.post(notes_of(order), form_on(refused) | {"staff_note": "Short"})
    assert StaffNote.objects.get().text == "Short"


def test_the_api_adds_a_note_once_and_the_buyer_never_sees_it(staff_api, api, client, customer):
    order = pay(place(make_variant(), customer=customer))
    route = f"staff/orders/{order.pk}/notes/"
    sent = [post(staff_api, route, {"text": text}, key="k") for text in ["Rude", "Rude", "Kind"]]
    assert [answer.status_code for answer in sent[:2]] == [201, 200]
    assert sent[2].json()["code"] == "idempotency_key_reused"
    assert staff_api.get(f"/api/v1/{route}").json()["results"] == [sent[0].json()]
    assert staff_api.get(f"{API}0/notes/").status_code == 404
    ship(order)
    deliver_to_handlers()
    client.force_login(customer)
    pages = [api.get(f"/api/v1/orders/{order.pk}/"), client.get(f"/orders/{order.pk}/")]
    assert [each.status_code for each in pages] == [200, 200]
    assert "Rude" not in "".join([each.text for each in pages] + [m.body for m in mail.outbox])


@pytest.mark.parametrize(
    ("role", "reads", "writes"),
    [("Packer", 0, 0), ("Support", 1, 1), ("Merchandiser", 0, 0), ("Accountant", 1, 0)],
)
def test_who_reads_and_writes_notes(client, role, reads, writes):
    order = place(make_variant())
    services.add_staff_note(order_id=order.pk, request_id="k", text="Owed $5", actor="staff")
    client.force_login(user := member_of(role))
    assert ("Owed $5" in client.get(page(Order, "change", order.pk)).text) == reads
    assert ("Owed $5" in api_client(user).get(f"{API}{order.pk}/notes/").text) == reads
    client.post(notes_of(order), {"staff_note": "Admin", "form_token": uuid4()})
    post(api_client(user), f"staff/orders/{order.pk}/notes/", {"text": "API"}, key="new")
    assert StaffNote.objects.count() == 1 + 2 * writes


def test_an_order_leads_to_all_that_its_guest_ordered_from_any_browser(admin_client):
    variant = make_variant(price=1250)
    first, second = (pay(place_as_guest(variant, address=ADDRESS)) for _ in range(2))
    unpaid = place_as_guest(variant, guest=first.customer)
    place_as_guest(variant, email="other@example.com")
    assert page_of(first.customer) in admin_client.get(page(Order, "change", first.pk)).text
    shown = admin_client.get(page_of(first.customer))
    assert list(shown.context["page"]) == [unpaid, second, first]
    assert "2 paid orders of $25.00" in shown.text
    assert (shown.context["title"], shown.text.count("Placed separately")) == (EMAIL, 1)


def test_orders_with_no_address_left_are_not_taken_for_one_person(admin_client):
    mine, _ = place_as_guest(make_variant()), place_as_guest(make_variant())
    Order.objects.update(email="")
    assert list(admin_client.get(page_of(mine.customer)).context["page"]) == [mine]


@pytest.mark.parametrize(
    ("role", "status", "amounts", "account"),
    [
        ("Packer", 200, False, False),
        ("Support", 200, True, True),
        ("Merchandiser", 403, False, False),
        ("Accountant", 200, True, False),
    ],
)
def test_what_each_role_sees_of_a_customer(client, customer, role, status, amounts, account):
    pay(place(make_variant(price=1234), customer=customer))
    client.force_login(member_of(role))
    shown = client.get(page_of(customer))
    assert (shown.status_code, "12.34" in shown.text) == (status, amounts)
    assert ("Open the account" in shown.text) == account
    assert (client.get(page_of(make_customer())).status_code == 200) == account
