from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from backoffice.roles import create_roles
from catalog.errors import NotOnSale
from catalog.models import EarlyAccess
from core.models import Event
from orders import services
from orders.models import Order
from shop.testing.factories import api_client, make_staff, make_variant
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place, post, post_order
from tests.support.admin import open_form, submit
from tests.support.early_access import invite, open_early, open_to_all, upcoming_variant
from tests.support.guests import guest_client, place_as_guest, verified_customer
from tests.support.tabs import Tab


def set_up(client, variant, **body):
    body = {"starts_at": timezone.now().isoformat(), **body}
    return post(client, f"staff/products/{variant.product_id}/early-access/", body)


def type_code(client, variant, code):
    return post(client, f"early-access/{variant.product_id}/", {"code": code})


def test_a_listed_address_counts_in_any_case_but_only_when_verified(staff_api, customer):
    variant, listed = upcoming_variant(), verified_customer()
    pasted = f"{listed.email.upper()};\r\n {customer.email},\t<{listed.email}>"
    answer = set_up(staff_api, variant, emails=[pasted])
    assert (answer.status_code, answer.json()["emails"]) == (201, [listed.email, customer.email])
    assert post_order(api_client(listed), variant).status_code == 201
    for other in [customer, verified_customer()]:
        assert post_order(api_client(other), variant).json()["code"] == "not_on_sale"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"emails": "kim@example.com lee"}, "(1 in all): lee"),
        ({"emails": [f"{n}@example.com" for n in range(10_001)]}, "the most is 10,000"),
        ({}, "Invite past buyers"),
        ({"code": "x", "starts_at": "2099-01-01T00:00:00Z"}, "before the sale"),
        ({"code": "x", "units": 0}, "units"),
    ],
)
def test_unusable_terms_are_explained(staff_api, body, words):
    answer = set_up(staff_api, upcoming_variant(), **body)
    assert (answer.status_code, EarlyAccess.objects.count()) == (400, 0)
    assert words in answer.text


def test_other_staff_cannot_set_it_up():
    client = api_client(make_staff(["catalog.view_product"]))
    assert set_up(client, upcoming_variant(), code="x").status_code == 403


def test_a_past_buyer_is_an_account_that_has_paid():
    variant, old = upcoming_variant(), make_variant()
    open_early(variant, past_buyers=True)
    assert place(variant, customer=pay(place(old)).customer).status == "pending"
    with pytest.raises(NotOnSale):
        place(variant, customer=place(old).customer)
    with pytest.raises(NotOnSale):
        place_as_guest(variant, guest=pay(place_as_guest(old)).customer)


def test_a_code_lets_an_account_in_until_it_is_changed(api):
    variant = upcoming_variant()
    open_early(variant, code="Friends")
    assert type_code(api, variant, "foes").json()["code"] == "forbidden"
    assert type_code(guest_client(), variant, "Friends").json()["code"] == "account_required"
    assert post_order(api, variant).json()["code"] == "not_on_sale"
    assert [type_code(api, variant, " FRIENDS ").status_code for _ in range(2)] == [200, 200]
    assert post_order(api, variant).status_code == 201
    open_early(variant, code="Family")
    assert post_order(api, variant).json()["code"] == "not_on_sale"


def test_guessing_is_limited(api, settings):
    settings.SHOP_RATE_LIMITS, settings.SHOP_WRONG_EARLY_CODES_PER_ACCOUNT = True, 3
    variant = upcoming_variant()
    open_early(variant, code="right")
    guesses = ["right", *"abc", "right"]
    assert [type_code(api, variant, each).status_code for each in guesses] == [200, *[403] * 3, 429]


def test_nobody_orders_before_it_starts_or_during_a_pause():
    early, paused = upcoming_variant(), upcoming_variant(paused=True)
    with pytest.raises(NotOnSale, match="not opened"):
        place(early, customer=invite(early, starts_at=timezone.now() + timedelta(hours=1))[0])
    with pytest.raises(NotOnSale, match="paused"):
        place(paused, customer=invite(paused)[0])


def test_the_cap_covers_all_variants_and_the_cart_and_a_cancelled_order_frees_it():
    variant = upcoming_variant()
    other, [kim] = make_variant(product=variant.product), invite(variant, units=3)
    with pytest.raises(NotOnSale, match="only 3 left"):
        place((variant, 2), (other, 2), customer=kim)
    order = place((variant, 3), customer=kim, key="once")
    assert place((variant, 3), customer=kim, key="once") == order
    with pytest.raises(NotOnSale, match="used up"):
        services.set_cart_line(customer=kim, variant_id=other.pk, quantity=1)
    cancel(order)
    assert place((other, 3), customer=kim).status == "pending"


@pytest.mark.parametrize(("is_open", "status"), [(False, "expired"), (True, "paid")])
def test_late_money_is_held_to_the_cap_until_the_opening(is_open, status):
    variant = upcoming_variant()
    kim, lee = invite(variant, 2, units=1)
    late = pay(place(variant, customer=kim), "lost")
    expire(late)
    place(variant, customer=lee)
    if is_open:
        open_to_all(variant)
    services.reconcile_payments()
    assert (fresh(late).status, fresh(late).refunded) == (status, 0 if is_open else 1000)


@pytest.mark.parametrize("rate", [None, 60])
def test_a_buyer_types_the_code_and_buys_through_the_cart(customer, rate):
    variant, tab = upcoming_variant(admit_per_minute=rate), Tab()
    variant.requires_shipping = False
    variant.save()
    open_early(variant, code="Friends")
    path = f"/early-access/{variant.product_id}/"
    shared = tab.open(f"/products/{variant.product.handle}/").answer.text
    assert path in shared
    assert "Friends" not in shared
    tab.client.force_login(customer)
    assert "That is not the code" in tab.open(path).press("Use the code", code="no").text
    tab.press("Use the code", code="friends")
    if rate:
        assert "Buy now" not in tab.text
        assert "It is your turn" in tab.press("Join the queue").text
    tab.press("Buy now").press("Place order and pay $10.00")
    assert Order.objects.get(customer=customer).status == "paid"


def test_events_tell_of_new_terms_and_of_each_right_code_once(api, customer):
    variant = upcoming_variant()
    for code in ["first", "second"]:
        access = open_early(variant, code=code, units=3)
        for typed in ["wrong", code, code]:
            type_code(api, variant, typed)
    product = {"product": variant.product_id}
    assert list(Event.objects.order_by("pk").values_list("topic", "payload"))[2:] == [
        (
            "early_access.updated",
            {**product, "starts_at": access.starts_at.isoformat(), "units": 3},
        ),
        ("early_access.granted", {**product, "customer": customer.pk}),
    ]


def test_the_dashboard_shows_how_much_of_the_cap_is_taken(admin_client):
    variant = upcoming_variant()
    place((variant, 2), customer=invite(variant, units=5)[0])
    assert "2 of 5 ordered" in admin_client.get("/admin/").text


def test_the_audit_finds_a_cap_that_was_passed_but_not_one_that_was_lowered():
    variant = upcoming_variant()
    place((variant, 3), customer=invite(variant, units=3)[0])
    assert audit() == []
    EarlyAccess.objects.update(units=2)
    [difference] = audit()
    assert "3 units were ordered before its opening, and the cap is 2" in difference
    invite(variant, units=2)
    assert audit() == []


def test_a_merchandiser_pastes_a_list_and_edits_it(client):
    create_roles()
    merchandiser, variant = make_staff([]), upcoming_variant()
    merchandiser.groups.add(Group.objects.get(name="Merchandiser"))
    client.force_login(merchandiser)
    add = "/admin/catalog/earlyaccess/add/"
    terms = {"product": variant.product_id, "starts_at_0": "2020-01-01", "starts_at_1": "10:00"}
    assert "Invite past buyers" in submit(client, add, **terms).text
    assert "(1 in all): oops" in submit(client, add, **terms, emails="a@example.com oops").text
    assert submit(client, add, **terms, emails="A@example.com; b@example.com").status_code == 302
    access = EarlyAccess.objects.get()
    change = f"/admin/catalog/earlyaccess/{access.pk}/change/"
    stale = open_form(client, change)
    assert stale["emails"].split() == access.emails == ["a@example.com", "b@example.com"]
    submit(client, change, emails="c@example.com")
    submit(client, change, stale, units="5")
    assert EarlyAccess.objects.values_list("emails", "units").get() == (["c@example.com"], 5)
    assert type_code(api_client(merchandiser), variant, "x").status_code == 403
    remove = change.replace("change", "delete")
    access.passes.create(customer=merchandiser)
    assert client.post(remove, {"post": "yes"}).status_code == 302
    assert not EarlyAccess.objects.exists()
