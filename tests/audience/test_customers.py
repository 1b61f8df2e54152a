"""Buyers as contacts, with their orders and spend, in the admin and the API."""

from importlib import import_module

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services import change_email
from audience import customers
from audience.models import Contact
from audience.tags import MAX_TAGS
from core.models import Bounce
from orders import services
from orders.tasks import add_new_buyers
from shop.testing.factories import api_client, make_variant
from shop.testing.shopping import audit, cancel, pay, place
from tests.backoffice.test_roles import member_of
from tests.support.admin import form_on, said
from tests.support.guests import EMAIL, place_as_guest, verified_customer

LIST, API = "/admin/audience/contact/", "/api/v1/staff/subscribers/"
HOME = {"name": "Kim Lee", "line1": "1 Main St", "city": "New York", "country": "US"}
HOME |= {"region": "NY", "postal_code": "10118"}


def by_migration():
    with connection.cursor() as cursor:
        cursor.execute(import_module("orders.migrations.0028_buyers_as_contacts").ADD_BUYERS)


def page_of(contact):
    return f"{LIST}{contact.pk}/change/"


def figures(client):
    return {
        row["email"]: (row["orders"], row["spend"]) for row in client.get(API).json()["results"]
    }


@pytest.mark.parametrize("add_buyers", [add_new_buyers, by_migration])
def test_every_buyer_becomes_one_contact_and_nobody_is_subscribed(add_buyers, customer):
    variant, fan = make_variant(), verified_customer()
    Contact.objects.create(email=fan.email, status="subscribed", source="home")
    for order in [place(variant, customer=customer), place(variant, customer=fan)]:
        pay(order)
    for _ in range(2):
        pay(place_as_guest(variant, address=HOME))
    place_as_guest(variant, email="unpaid@example.com")
    add_buyers()
    add_buyers()
    assert set(Contact.objects.values_list("email", "name", "status", "source")) == {
        (fan.email, "", "subscribed", "home"),
        (customer.email, "", "not_subscribed", "order"),
        (EMAIL, "Kim Lee", "not_subscribed", "order"),
    }


@pytest.mark.parametrize("tags", [[], ["vip"]])
def test_an_order_counts_for_one_customer_after_a_change_of_address(staff_api, tags):
    add_new_buyers()
    pay(place(make_variant(), customer=(user := verified_customer())))
    add_new_buyers()
    Contact.objects.update(tags=tags)
    kept = {user.email: (0, 0)} if tags else {}
    change_email(user=user, email="new@example.com")
    add_new_buyers()
    assert figures(staff_api) == {**kept, "new@example.com": (1, 1000)}


def test_spend_is_after_refunds_and_the_same_everywhere(staff_api, admin_client):
    variant = make_variant()
    contact = Contact.objects.create(email=EMAIL, imported_orders=3, imported_spend=5000)
    first, _ = (pay(place_as_guest(variant)) for _ in range(2))
    cancel(pay(place_as_guest(variant)))
    place_as_guest(variant)
    services.refund_order(order_id=first.pk, amount=250, reason="Late", actor="a", request_id="k")
    assert figures(staff_api) == {EMAIL: (5, 6750)}
    assert "$67.50" in admin_client.get(LIST).text
    for path in [page_of(contact), f"/admin/orders/order/customers/{first.customer_id}/"]:
        shown = admin_client.get(path)
        assert "5 paid orders of $67.50 in all" in shown.text
        assert (len(shown.context["page"]), "Add tags" in shown.text) == (4, True)


def test_who_may_not_see_orders_sees_no_amount_and_no_address(client):
    pay(place_as_guest(make_variant(price=1234), address=HOME))
    add_new_buyers()
    client.force_login(user := member_of("Merchandiser"))
    for path in [LIST, page_of(Contact.objects.get())]:
        text = client.get(path).text
        assert (EMAIL in text, "12.34" in text, "Main St" in text) == (True, False, False)
    assert client.get(LIST, {"imported_spend__gt": 1}).status_code == 400
    assert figures(api_client(user)) == {EMAIL: (1, None)}
    client.force_login(packer := member_of("Packer"))
    assert client.post(page_of(Contact.objects.get()), {"add": "x"}).status_code == 403
    assert api_client(packer).get(API).status_code == 403


def test_both_lists_search_and_filter(staff_api, admin_client):
    kim = Contact.objects.create(email=EMAIL, name="Kim Lee", tags=["vip"], status="subscribed")
    lee = Contact.objects.create(email="lee@example.com", tags=["press"])
    for search, status, tag, wanted in [
        ("LEE", "", "", [lee, kim]),
        ("lee kim@", "", "", [kim]),
        ("%", "", "", []),
        ("", "not_subscribed", "", [lee]),
        ("lee", "", " VIP", [kim]),
        ("", "", "unknown", []),
    ]:
        answer = staff_api.get(API, {"search": search, "status": status, "tag": tag}).json()
        assert [row["id"] for row in answer["results"]] == [each.pk for each in wanted]
        query = {"q": search, "status__exact": status, "tag": tag}
        listed = admin_client.get(LIST, {name: text for name, text in query.items() if text})
        assert list(listed.context["cl"].result_list) == wanted
    assert staff_api.get(API, {"status": "x"}).status_code == 400


def test_a_longer_list_takes_no_more_statements(staff_api, admin_client):
    counts = []
    for start in [0, 10]:
        Contact.objects.bulk_create(Contact(email=f"{start + n}@example.com") for n in range(10))
        admin_client.get(LIST)
        with CaptureQueriesContext(connection) as statements:
            assert admin_client.get(LIST).status_code == staff_api.get(API).status_code == 200
        counts.append(len(statements))
    assert counts[1] <= counts[0]


def test_staff_can_unsubscribe_but_never_subscribe(staff_api):
    contact = Contact.objects.create(email=EMAIL)
    Bounce.objects.create(email=EMAIL, reason="550 No such user")
    path = f"{API}{contact.pk}/"
    assert staff_api.patch(path, {"status": "subscribed", "tags": ["x"]}).status_code == 400
    shown = staff_api.get(path).json()
    assert (shown["bounce"], shown["tags"]) == ("550 No such user", [])
    assert staff_api.patch(path, shown).json() == shown
    changed = staff_api.patch(path, {"status": "unsubscribed", "tags": ["B, a"], "bounce": None})
    assert [changed.json()[name] for name in ["status", "tags", "bounce"]] == [
        *("unsubscribed", ["a", "b"], None)
    ]
    assert staff_api.patch(f"{API}{contact.pk + 1}/", {"name": "x"}).status_code == 404


def test_the_page_tags_unsubscribes_and_clears_a_bounce(admin_client):
    contact = Contact.objects.create(email=EMAIL, tags=["old", "vip"], status="subscribed")
    Bounce.objects.create(email=EMAIL, reason="550 <No such user>")
    assert "550 &lt;No such user&gt;" in admin_client.get(page_of(contact)).text
    for press in [{"add": "Zed, É"}, {"remove": "old"}, {"unsubscribe": ""}, {"clear_bounce": ""}]:
        for _tap in range(2):
            assert admin_client.post(page_of(contact), press).status_code == 302
    contact.refresh_from_db()
    assert (contact.tags, contact.status) == (["vip", "zed", "é"], "unsubscribed")
    assert (Bounce.objects.exists(), audit()) == (False, [])
    refused = admin_client.post(page_of(contact), {"add": "x" * 256})
    assert ("255 characters" in refused.text, form_on(refused)["add"]) == (True, "x" * 256)


def test_select_all_tags_every_match_and_no_other(admin_client, monkeypatch):
    monkeypatch.setattr(customers, "_TAGGED_AT_ONCE", 50)
    fans = Contact.objects.bulk_create(Contact(email=f"fan{n}@example.com") for n in range(120))
    Contact.objects.create(email="fan@example.com", tags=[f"{n:03}" for n in range(MAX_TAGS)])
    Contact.objects.create(email=EMAIL)
    chosen = {"action": "add_tags", "select_across": 1, "index": 0, "_selected_action": fans[-1].pk}
    asked = admin_client.post(f"{LIST}?q=fan", chosen)
    assert "121 customers" in asked.text
    assert "Type a tag" in admin_client.post(f"{LIST}?q=fan", form_on(asked) | {"tags": ","}).text
    done = admin_client.post(f"{LIST}?q=fan", form_on(asked) | {"tags": "VIP"})
    assert [text[-4:] for text in said(done)] == ["120.", ": 1."]
    one = {"action": "remove_tags", "_selected_action": fans[0].pk, "tags": "vip"}
    admin_client.post(LIST, one)
    assert set(Contact.objects.filter(tags=["vip"])) == set(fans[1:])


def test_the_audit_finds_a_tag_that_nothing_would_match():
    Contact.objects.create(email=EMAIL, tags=["VIP"])
    assert "its tags are not in lower case" in str(audit())
