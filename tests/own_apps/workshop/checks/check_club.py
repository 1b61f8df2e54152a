"""Run by tests/own_apps/test_plugin.py, as a shop's own tests would be."""

import os
import re
from datetime import timedelta
from decimal import Decimal

import pytest
from allauth.account.models import EmailAddress
from club.models import Card, Debt, Review, Stamp, Visit
from django.apps import apps
from django.conf import settings
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from core.events import Event, handles, record_event
from core.models import Delivery, WebhookEndpoint
from core.shared_pages import has_own_code, may_know_other_languages
from orders.cart.guest_accounts import join_guest_orders, prune_guests
from privacy.erasing import erase_by_email, erase_own_account
from privacy.exporting import export
from privacy.subjects import Subject
from shop.testing.factories import make_customers, make_staff, make_variant
from shop.testing.shopping import pay, place, ship


@pytest.mark.django_db
def test_nothing_leads_to_the_real_shop(run_outbox, mailoutbox):
    assert "rushcart-test-" in str(settings.SHOP_DATA_DIR)
    assert settings.MEDIA_ROOT.parent == settings.SHOP_DATA_DIR
    assert (settings.STRIPE_SECRET_KEY, settings.TOSS_SECRET_KEY) == ("", "")
    assert "TOSS_SECRET_KEY" not in os.environ
    assert "AWS_SECRET_ACCESS_KEY" not in os.environ
    seen_by_apps = repr(apps.get_app_config("club").settings_at_start)
    assert not re.findall(
        r"/nonexistent|live_|/real\b|shop\.example", seen_by_apps.replace("live_settings", "")
    )
    assert pay(place(make_variant())).status == "paid"
    run_outbox()
    assert len(mailoutbox) == 1


def test_routes_come_after_the_shops_and_leave_the_fast_paths_on(client):
    assert client.get("/api/v1/club/").text == "pong"
    assert client.get("/api/v1/nothing/").json()["code"] == "not_found"
    assert client.get("/cart/").text != "pong"
    assert b"teal" in client.get("/static/club/club.css").getvalue()
    assert not has_own_code()
    assert may_know_other_languages({"PATH_INFO": "/hello/"})
    assert not may_know_other_languages({"PATH_INFO": "/"})


def test_a_plain_view_that_names_its_visitor_is_private(client, customer):
    assert "private" in client.get("/hello/")["Cache-Control"]
    client.force_login(customer)
    page = client.get("/hello/")
    assert f"Hello {customer}" in page.text
    assert "private" in page["Cache-Control"]


def test_a_plain_model_admin_gets_the_theme_and_works(admin_client, customer):
    form = admin_client.get("/admin/club/card/add/")
    assert "border" in form.context["adminform"].form.fields["nickname"].widget.attrs["class"]
    stamps = {"stamp_set-TOTAL_FORMS": 0, "stamp_set-INITIAL_FORMS": 0}
    admin_client.post("/admin/club/card/add/", {"owner": customer.pk, "nickname": "Jo", **stamps})
    assert Card.objects.get().nickname == "Jo"
    Visit.objects.create(visitor=customer)
    for model in ["card", "visit"]:
        assert 'x-model="action"' in admin_client.get(f"/admin/club/{model}/").text


@pytest.mark.parametrize("model", ["card", "visit"])
def test_a_plain_form_does_not_list_every_customer(admin_client, customer, model):
    page = admin_client.get(f"/admin/club/{model}/add/").text
    assert "related-lookup" in page
    assert customer.email not in page


def test_the_menu_shows_each_their_own_pages(client):
    client.force_login(make_staff(["club.view_visit"]))
    menu = client.get("/admin/club/visit/").context["sidebar_navigation"]
    assert [(each.get("title"), len(each["items"])) for each in menu][1:] == [("Club", 1)]


def test_permissions_of_roles_outlast_migrate():
    packer = make_staff(role="Packer")
    Group.objects.get(name="Packer").permissions.add(Permission.objects.get(codename="add_visit"))
    call_command("migrate", verbosity=0)
    assert packer.has_perms(["club.view_card", "club.add_visit", "orders.fulfil_order"])


def fail(event):
    raise ZeroDivisionError(event.payload)


def test_an_event_commits_with_its_cause_and_reaches_handlers_and_webhooks(
    admin_client, run_outbox, monkeypatch
):
    monkeypatch.setitem(settings.SHOP_EVENT_HANDLERS, "club.joined", [])
    handles("club.joined")(fail)
    assert "club.joined" in admin_client.get("/admin/core/webhookendpoint/add/").text
    endpoint = WebhookEndpoint.objects.create(url="https://example.com/", topics=["club.joined"])
    with transaction.atomic():
        record_event("club.joined", {})
        transaction.set_rollback(True)
    assert not Event.objects.exists()
    record_event("club.joined", {"fee": Decimal("1.50")})
    with pytest.raises(ZeroDivisionError, match=r"1\.50"):
        run_outbox()
    assert Delivery.objects.get(endpoint=endpoint).attempts.count() == 0


@pytest.mark.parametrize("is_stamped", [False, True])
def test_no_foreign_key_stops_an_erasure(customer, is_stamped):
    card = Card.objects.create(owner=customer, nickname="Jo")
    Visit.objects.create(visitor=customer)
    Debt.objects.create(debtor=customer)
    if is_stamped:
        Stamp.objects.create(card=card)
    exported = export(Subject.of_accounts([customer]), for_staff=False)
    assert exported["apps"] == {"club": [{"nickname": "Jo"}]}
    erase_own_account(customer)
    nobody = User.objects.get()
    assert (nobody.email, nobody.is_active, Debt.objects.get().debtor) == (None, False, nobody)
    assert list(Card.objects.values_list("owner", "nickname")) == [(nobody.pk, "")] * is_stamped
    assert not Visit.objects.exists()


def idle_guest():
    return User.objects.create(email=None, last_login=timezone.now() - timedelta(days=999))


def test_a_guests_rows_join_the_account_unless_they_clash(customer):
    guest = idle_guest()
    pay(place(make_variant(), customer=guest, email=customer.email))
    cards = [Card.objects.create(owner=owner) for owner in (guest, customer)]
    Debt.objects.create(debtor=guest)
    EmailAddress.objects.create(user=customer, email=customer.email, verified=True, primary=True)
    assert join_guest_orders(account=customer) == 1
    assert apps.get_app_config("club").merged == [(guest.pk, customer.pk)]
    assert Debt.objects.get().debtor == customer
    assert [Card.objects.get(owner=owner) for owner in (guest, customer)] == cards


def verify(account):
    EmailAddress.objects.create(user=account, email=account.email, verified=True, primary=True)
    return join_guest_orders(account=account)


def test_a_row_that_could_not_join_is_kept_exported_and_erased_with_the_account(customer):
    guest = idle_guest()
    ship(pay(place(make_variant(), customer=guest, email=customer.email)))
    Card.objects.create(owner=guest, nickname="As a guest")
    Card.objects.create(owner=customer, nickname="Jo")
    verify(customer)
    prune_guests()
    exported = export(Subject.of_accounts([customer]), for_staff=False)
    assert {card["nickname"] for card in exported["apps"]["club"]} == {"As a guest", "Jo"}
    erase_own_account(customer)
    assert not Card.objects.exists()
    assert not User.objects.exists()


def reviews_of_one_guest(*emails):
    guest = idle_guest()
    orders = [ship(pay(place(make_variant(), customer=guest, email=email))) for email in emails]
    return [Review.objects.create(author=guest, order=order) for order in orders]


def test_two_people_at_one_browser_each_get_the_rows_of_their_own_orders():
    accounts = make_customers(2)
    reviews_of_one_guest(*(account.email for account in accounts))
    assert [verify(account) for account in accounts] == [1, 1]
    assert [review.author for review in Review.objects.order_by("order")] == accounts


def test_erasing_one_of_two_people_at_a_browser_takes_the_rows_of_their_orders():
    _erased, kept = reviews_of_one_guest("one@example.com", "other@example.com")
    erase_by_email(email="one@example.com", actor="me")
    assert list(Review.objects.all()) == [kept]
    assert list(User.objects.all()) == [kept.author]


def test_erasure_takes_the_address_out_of_the_admins_log(customer, staff):
    LogEntry.objects.log_actions(staff.pk, [Visit.objects.create(visitor=customer)] * 2, ADDITION)
    theirs, anothers = LogEntry.objects.order_by("pk")
    theirs.object_repr, anothers.object_repr = f"Visit of {customer}", f"Visit of a{customer}"
    LogEntry.objects.bulk_update([theirs, anothers], ["object_repr"])
    erase_own_account(customer)
    left = LogEntry.objects.order_by("pk").values_list("object_repr", flat=True)
    assert list(left) == ["(Erased)", anothers.object_repr]


def test_pruning_spares_only_guests_with_protected_rows():
    debtor, visitor = idle_guest(), idle_guest()
    Debt.objects.create(debtor=debtor)
    Visit.objects.create(visitor=visitor)
    prune_guests()
    assert list(User.objects.all()) == [debtor]
