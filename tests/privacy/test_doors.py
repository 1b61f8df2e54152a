"""The customer's page, the admin and the API."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.core import mail
from django.utils import timezone

from accounts.models import User
from shop.testing.factories import api_client, make_customer, make_staff, make_variant
from shop.testing.shopping import fresh, pay, place, post, ship
from tests.accounts.buyers import PASSWORD, AppBuyer, PageBuyer
from tests.backoffice.test_roles import member_of
from tests.privacy.people import EMAIL, HOME, account, regular, shipped_order
from tests.support.admin import form_on, open_form, said
from tests.support.guests import bearer, guest_client, place_as_guest

PAGE, ADMIN, USERS = "/accounts/data/", "/admin/privacy/erasure/", "/admin/accounts/user/"
EXPORT = "/api/v1/account/export/"
ERASING = {"erase": "", "understood": "on"}


def later():
    return time_machine.travel(timezone.now() + timedelta(minutes=6))


def mailed_code():
    return re.search(r"[A-Z]{4}-[A-Z]{4}", mail.outbox[-1].body)[0]


def signed_in(kind=PageBuyer):
    (buyer := kind()).sign_in(EMAIL)
    return buyer


def exists():
    return User.objects.filter(email=EMAIL).exists()


def test_the_download_has_all_of_theirs_and_nothing_of_anyone_else(staff_api):
    regular()
    shipped_order(make_customer())
    own = signed_in().client.post(PAGE, {"download": ""})
    assert "attachment" in own["Content-Disposition"]
    assert "no-store" in own["Cache-Control"]
    document = own.json()
    assert {name for name, part in document.items() if not part} == {
        "accepted_terms",
        "connected_accounts",
        "waiting_room_turns",
        *("contact", "bounces", "invitation_mails", "queued_mail"),
        "confirmation_links",
    }
    assert (len(document["orders"]), document["orders"][0]["address"]) == (5, HOME)
    full = post(staff_api, "staff/customers/export/", {"email": EMAIL}).text
    for theirs in ["note", "metadata", "parcel", "guest-parcel", "return", "gateway", "dispute"]:
        assert f'"zqmark-{theirs}"' in own.text
    for of_staff in ["staff-note", "goodwill", "cancel", "reship"]:
        assert (f"zqmark-{of_staff}" in full, f"zqmark-{of_staff}" in own.text) == (True, False)
    assert not re.search(r"friend@|clerk@|customer\d+@|md5", full)


def test_the_page_asks_for_the_password_and_presses_no_button_afterwards():
    account()
    client = signed_in().client
    form = open_form(client, PAGE) | ERASING
    with later():
        for sent in [{"download": ""}, form]:
            asking = client.post(PAGE, sent).url
            assert asking == f"/accounts/reauthenticate/?next={PAGE}"
        assert "Nothing was done yet" in client.post(asking, {"password": "wrong"}).text
        assert client.get(PAGE).status_code == 302
        assert client.post(asking, {"password": PASSWORD}).url == PAGE
        assert exists()
        assert "have been erased" in client.post(PAGE, form, follow=True).text
        assert not exists()
        assert client.post(PAGE, form).url.startswith("/accounts/login/")


def test_an_account_without_a_password_proves_itself_by_a_mailed_code():
    account(password=None)
    (buyer := PageBuyer()).ask_for_code(EMAIL)
    buyer.give_code(mailed_code())
    assert buyer.client.get(PAGE).status_code == 200
    with later():
        confirming = buyer.client.post(buyer.client.get(PAGE).url, {"recipient": EMAIL})
        page = buyer.client.post(confirming.url, {"code": mailed_code()})
        assert page.url == PAGE
        assert buyer.client.post(PAGE, {"download": ""}).json()["account"]["email"] == EMAIL


def test_one_with_no_password_and_no_confirmed_address_is_told_to_sign_in_again(client):
    client.force_login(account(password=None, verified=False))
    assert "sign out and in again" in client.get(PAGE, follow=True).text


def test_the_page_erases_only_on_purpose_and_says_what_stands_in_the_way():
    order = place(make_variant(), customer=account())
    client = signed_in().client
    assert "unpaid order will be cancelled" in client.get(PAGE).text
    form = open_form(client, PAGE)
    assert "is required" in client.post(PAGE, form | {"erase": ""}).text
    stale = client.post(PAGE, form | ERASING | {"account": 0}, follow=True)
    assert "another account is signed in" in stale.text
    pay(order)
    refused = client.post(PAGE, form | ERASING, follow=True).text
    assert "Nothing was erased" in refused
    assert f"Order {order.pk} is paid" in refused
    assert exists()


def test_an_app_needs_a_fresh_proof_and_its_tokens_end():
    order = shipped_order(account())
    app = signed_in(AppBuyer)
    api = bearer(app.token)
    assert api.get(EXPORT).json()["orders"][0]["id"] == order.pk
    with later():
        assert app.is_signed_in  # A refreshed token proves nothing.
        for answer in [api.get(EXPORT), post(api, "account/erase/")]:
            assert (answer.status_code, answer.json()["code"]) == (403, "reauthentication_required")
        app.give_password()
        assert post(api, "account/erase/").json() == {"erased": True, "orders": [order.pk]}
        assert (post(api, "account/erase/").status_code, app.is_signed_in) == (401, False)


def test_tokens_that_belong_to_no_session_prove_nothing(api):
    assert api.get(EXPORT).json()["code"] == "reauthentication_required"
    assert guest_client().get(EXPORT).json()["code"] == "account_required"


def test_staff_erase_a_guest_through_the_api(staff_api):
    order = pay(place_as_guest(make_variant(), email=EMAIL))

    def erase(email=EMAIL):
        return post(staff_api, "staff/customers/erase/", {"email": email})

    assert (erase().status_code, erase().json()["code"]) == (409, "open_business")
    post(staff_api, f"staff/orders/{order.pk}/ship/")
    assert erase().json() == {"erased": True, "orders": [order.pk]}
    assert erase().json() == {"erased": False, "orders": []}
    assert (erase("").status_code, erase(make_staff().email).status_code) == (400, 403)


def test_staff_look_up_export_and_erase_in_the_admin(admin_client):
    order = place_as_guest(make_variant(), email=EMAIL)

    def send(email=EMAIL, **form):
        return admin_client.post(ADMIN, {"email": email, **form}, follow=True)

    assert "valid email" in send("nobody", **ERASING).text
    assert "1 unpaid order will be cancelled" in send().text
    assert send(export="").json()["orders"][0]["id"] == order.pk
    assert "Tick the box" in send(erase="").text
    assert fresh(order).email == EMAIL
    assert "no longer name anyone: 1" in send(**ERASING).text
    assert "nothing left to erase" in send(**ERASING).text
    assert "holds nothing" in send().text


@pytest.mark.parametrize(
    ("who", "jobs"),
    [
        ("Packer", []),
        ("Merchandiser", []),
        ("Accountant", []),
        ("Support", ["export"]),
        (["accounts.view_user"], []),
        (["accounts.delete_user"], ["erase"]),
    ],
)
def test_each_job_needs_its_permissions(client, who, jobs):
    client.force_login(user := member_of(who) if isinstance(who, str) else make_staff(who))
    assert (client.get(ADMIN).status_code == 200) == bool(jobs)
    for job in ["export", "erase"]:
        page = client.post(ADMIN, {"email": EMAIL, job: "", "understood": "on"})
        route = post(api_client(user), f"staff/customers/{job}/", {"email": EMAIL})
        assert [page.status_code != 403, route.status_code != 403] == [job in jobs] * 2


def test_deleting_says_what_it_does_and_takes_all_or_none(client):
    order, idle = place(make_variant(), customer=(user := account())), make_customer()
    client.force_login(make_staff(["accounts.view_user", "accounts.delete_user"]))
    assert "will be cancelled" in client.get(f"{USERS}{user.pk}/delete/").text
    chosen = {"action": "delete_selected", "_selected_action": [user.pk, idle.pk]}
    form = form_on(client.post(USERS, chosen))
    pay(order)
    assert "yet to be shipped" in said(client.post(USERS, form))[-1]
    assert (User.objects.count(), LogEntry.objects.count()) == (3, 0)
    ship(order)
    client.post(USERS, form)
    assert (User.objects.count(), fresh(order).email) == (1, "")
