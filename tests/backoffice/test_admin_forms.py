"""Every admin form, with an error and a retry, sent twice, and from a stale tab."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.test import RequestFactory
from django.utils import timezone

from accounts.models import ApiKey, User
from branding.models import HomeSection, Page, Redirect, SizeGuide
from catalog.models import (
    Brand,
    Collection,
    Drop,
    EarlyAccess,
    Product,
    ProductImage,
    Promotion,
    Variant,
)
from core.models import Delivery, Event, FormSubmission, WebhookEndpoint
from coupons.models import Coupon
from drops.models import Raffle
from newsletter.models import Announcement
from operations.tasks import prune
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_coupon, make_product, make_staff, make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import fresh, place
from spreadsheets.models import CourierLayout, FileImport
from tests.support.admin import act, form_on, in_two_tabs, open_form, said, submit
from tests.support.database import other_connection
from tests.support.racing import wait_for_lock_waiters

OPENING = datetime(2040, 1, 1, 10, tzinfo=UTC)
PASSWORD = "a long passphrase"

NEW = {
    Announcement: {"subject": "News", "body": "Hello."},
    ApiKey: {"name": "Warehouse"},
    Brand: {"name": "Ember"},
    Collection: {"title": "Summer", "slug": "summer"},
    Page: {"title": "Terms", "slug": "terms", "body": "Be kind.", "role": "terms"},
    Coupon: {"code": "TEN", "percent_off": "10"},
    CourierLayout: {"name": "post", "reference_heading": "Ref", "tracking_heading": "Number"},
    Drop: {"title": "Summer", "starts_at_0": "2040-01-01", "starts_at_1": "10:00"},
    HomeSection: {"kind": "text", "heading": "Us", "text": "We sew."},
    SizeGuide: {"title": "Tops", "table": "Size, Chest"},
    EarlyAccess: {"starts_at_0": "2039-01-01", "starts_at_1": "10:00", "code": "first"},
    Group: {"name": "Clerks"},
    Product: {"title": "Shoe", "handle": "shoe", "variants-0-price": "10"},
    Promotion: {
        **{"name": "Sale", "percent_off": "20", "covers_everything": "on"},
        **{"starts_at_0": "2040-01-01", "starts_at_1": "10:00"},
        **{"ends_at_0": "2040-01-01", "ends_at_1": "12:00"},
    },
    Redirect: {"old_path": "/old/", "new_path": "/new/"},
    Raffle: {
        "entries_close_at_0": "2040-01-01",
        "entries_close_at_1": "10:00",
        "pay_within_seconds": "60",
    },
    ShippingMethod: {"name": "Post", "price": "5"},
    TaxRate: {"country": "DE", "percent": "19"},
    User: {"email": "new@example.com", "password1": PASSWORD, "password2": PASSWORD},
    WebhookEndpoint: {"url": "https://example.com/", "topics": ["order.placed"]},
}


def list_of(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def page_of(record):
    return f"{list_of(record)}{record.pk}/change/"


def save_after_an_error(client, record, mistake, **changes):
    form = open_form(client, page_of(record))
    refused = form_on(submit(client, page_of(record), form, **changes, **mistake))
    mended = {name: form[name] for name in mistake}
    assert submit(client, page_of(record), refused, **mended).status_code == 302
    record.refresh_from_db()


@pytest.mark.parametrize("field", ["sale_starts_at", "sale_ends_at"])
def test_a_sale_time_is_set_and_cleared_despite_an_error_on_the_way(admin_client, field):
    product = make_variant().product
    for day, time, stored in [("2040-01-01", "10:00", OPENING), ("", "", None)]:
        typed = {f"{field}_0": day, f"{field}_1": time}
        save_after_an_error(admin_client, product, {"title": ""}, **typed)
        assert getattr(product, field) == stored


def test_a_coupons_dates_survive_an_error(admin_client):
    coupon = make_coupon()
    typed = {"starts_at_0": "2040-01-01", "starts_at_1": "10:00", "quantity": "5"}
    save_after_an_error(admin_client, coupon, {"amount_off": "x"}, **typed)
    assert (coupon.starts_at, coupon.quantity) == (OPENING, 5)


def test_ticks_lists_and_inline_rows_survive_an_error(admin_client):
    variant, method = make_variant(), ShippingMethod.objects.create(name="Post", price=1)
    typed = {"paused": "on", "variants-0-price": "7.50", "variants-0-options": "Size: 9"}
    save_after_an_error(admin_client, variant.product, {"title": ""}, **typed)
    variant.refresh_from_db()
    assert (variant.product.paused, variant.price, variant.label) == (True, 750, "9")
    for countries in [["AT", "DE"], []]:
        save_after_an_error(admin_client, method, {"name": ""}, countries=countries)
        assert method.countries == countries
    clerk, group = make_staff([]), Group.objects.create(name="Clerks")
    for groups in [[group.pk], []]:
        save_after_an_error(admin_client, clerk, {"email": ""}, groups=groups)
        assert [each.pk for each in clerk.groups.all()] == groups


@pytest.mark.parametrize(
    ("model", "edit", "meanwhile"),
    [
        (ShippingMethod, {"name": "Mail"}, {"countries": ["AT", "DE"]}),
        (TaxRate, {"percent": "20"}, {"country": "AT"}),
        (WebhookEndpoint, {"url": "https://example.org/"}, {"topics": ["order.paid"]}),
        (Coupon, {"quantity": "3"}, {"ends_at": OPENING}),
        (User, {"email": "other@example.com"}, {"is_active": False}),
    ],
)
def test_a_stale_tab_keeps_what_a_colleague_saved(admin_client, model, edit, meanwhile):
    submit(admin_client, f"{list_of(model)}add/", **NEW[model])
    record = model.objects.latest("pk")
    form = open_form(admin_client, page_of(record))
    model.objects.filter(pk=record.pk).update(**meanwhile)
    submit(admin_client, page_of(record), form, **edit)
    assert model.objects.filter(pk=record.pk, **edit, **meanwhile).exists()


def test_a_stale_tab_does_not_give_back_powers_that_were_taken_away(admin_client):
    clerk = make_staff(["orders.change_order"])
    taken, given, ticked = (Group.objects.create(name=name) for name in "abc")
    clerk.groups.add(taken)
    taken.permissions.add(Permission.objects.get(codename="change_order"))
    forms = [open_form(admin_client, page_of(record)) for record in [clerk, taken]]
    clerk.groups.set([given])
    clerk.user_permissions.clear()
    taken.permissions.clear()
    submit(admin_client, page_of(clerk), forms[0], groups=[taken.pk, ticked.pk])
    submit(admin_client, page_of(taken), forms[1], name="Renamed")
    assert set(clerk.groups.all()) == {given, ticked}
    assert (clerk.user_permissions.count(), taken.permissions.count()) == (0, 0)


def test_a_users_page_does_not_carry_the_password_hash(admin_client):
    user = User.objects.create_user("new@example.com", PASSWORD)
    assert user.password not in admin_client.get(page_of(user)).text


def test_a_save_that_is_refused_keeps_what_was_typed(admin_client):
    product = make_variant().product
    form = open_form(admin_client, page_of(product))
    Product.objects.update(sale_ends_at=OPENING - timedelta(days=1))
    typed = {"sale_starts_at_0": "2040-01-01", "sale_starts_at_1": "10:00", "title": "Typed"}
    refused = form_on(submit(admin_client, page_of(product), form, **typed))
    assert Product.objects.get().title == product.title
    warned = submit(
        admin_client, page_of(product), refused, sale_ends_at_0="2041-01-01", sale_ends_at_1="0:00"
    )
    assert "changed this after you opened the page" in warned.text
    submit(admin_client, page_of(product), form_on(warned))
    assert Product.objects.filter(title="Typed", sale_starts_at=OPENING).exists()


def test_a_row_that_was_deleted_meanwhile_is_explained(admin_client):
    variant = make_variant()
    form = open_form(admin_client, page_of(variant.product))
    Variant.objects.all().delete()
    page = submit(admin_client, page_of(variant.product), form, title="Typed")
    assert "deleted since you opened the page" in page.text


def test_every_form_that_adds_something_is_tried_here(staff):
    request = RequestFactory().get("/")
    request.user = staff
    adding = {m for m, page in admin.site._registry.items() if page.has_add_permission(request)}
    assert adding - {FileImport} == set(NEW)


@pytest.mark.parametrize("at_once", [1, 2])
@pytest.mark.parametrize("model", NEW)
def test_a_new_record_sent_twice_is_made_once(admin_client, staff, model, at_once):
    url = f"{list_of(model)}add/"
    form = {**open_form(admin_client, url), **NEW[model], "user": staff.pk}
    before = model.objects.count()  # Opening the form may store the home page's first sections.
    if model is Drop:
        form["lineup"] = make_variant().product_id
    if model in {EarlyAccess, Raffle}:
        form["product"] = make_variant(product=make_product(sale_starts_at=OPENING)).product_id
    answers = race(in_two_tabs(staff, url, form), at_once=at_once)
    assert model.objects.count() == before + 1
    assert [answer.status_code for answer in answers] == [302, 302]
    assert answers[0].url == answers[1].url
    assert sum("sent twice" in said(answer)[-1] for answer in answers) == 1


@pytest.mark.parametrize("at_once", [1, 2])
def test_new_rows_sent_twice_are_made_once(admin_client, staff, at_once):
    url = page_of(make_variant().product)
    size = {"options": "Size: 9", "price": "10", "opening_stock": "5", "position": "1"}
    form = open_form(admin_client, url) | {f"variants-1-{name}": size[name] for name in size}
    form |= {"images-0-url": "/a.png", "images-0-position": "0"}
    form |= {"variants-TOTAL_FORMS": "2", "images-TOTAL_FORMS": "1"}
    answers = race(in_two_tabs(staff, url, form), at_once=at_once)
    assert [answer.status_code for answer in answers] == [302, 302]
    assert [variant.available for variant in Variant.objects.all()] == [10, 5]
    assert ProductImage.objects.count() == 1


def test_going_back_to_a_saved_form_never_pretends_to_save(admin_client):
    product = make_variant().product
    form = open_form(admin_client, page_of(product))
    submit(admin_client, page_of(product), form, title="Renamed")
    undone = submit(admin_client, page_of(product), form)
    assert "saved once already" in undone.text
    assert form_on(undone)["title"] == product.title


def test_saved_forms_are_forgotten_after_a_month(admin_client):
    submit(admin_client, f"{list_of(Brand)}add/", name="Ember")
    for days, kept in [(29, 1), (31, 0)]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            prune()
        assert FormSubmission.objects.count() == kept


def test_a_delivery_on_its_way_is_not_queued_again(admin_client):
    event, later = Event.objects.create(topic="t", payload={}), timezone.now() + timedelta(hours=1)
    delivery = Delivery.objects.create(event=event, handler="h", status="failed", failures=9)
    assert act(admin_client, list_of(Delivery), "send_again", delivery) == ["Queued again: 1."]
    Delivery.objects.update(due_at=later)  # As a worker does when it takes one.
    assert "queued already" in act(admin_client, list_of(Delivery), "send_again", delivery)[-1]
    assert Delivery.objects.get().due_at == later


@pytest.mark.parametrize("power", ["is_superuser", "is_staff", "is_active"])
def test_only_the_last_owner_cannot_step_down(admin_client, staff, power):
    form = open_form(admin_client, page_of(staff))
    del form[power]
    assert "Appoint another" in submit(admin_client, page_of(staff), form).text
    assert getattr(User.objects.get(), power)
    make_staff()
    submit(admin_client, page_of(staff), form)
    assert not getattr(User.objects.get(pk=staff.pk), power)


def test_the_last_owners_cannot_be_deleted(admin_client, staff):
    alone = admin_client.post(f"{list_of(User)}{staff.pk}/delete/", {"post": "yes"})
    assert "Appoint another" in said(alone)[-1]
    both = {"action": "delete_selected", "_selected_action": [staff.pk, make_staff().pk]}
    assert "Appoint another" in said(admin_client.post(list_of(User), both | {"post": "yes"}))[-1]
    assert (User.objects.count(), admin.models.LogEntry.objects.count()) == (2, 0)


def test_two_owners_cannot_step_down_at_once(admin_client, staff):
    other, form = make_staff(), open_form(admin_client, page_of(staff))
    del form["is_superuser"]
    with other_connection() as colleague:
        colleague.execute("UPDATE accounts_user SET is_superuser = false WHERE id = %s", [other.pk])
        saving = in_background(lambda: submit(admin_client, page_of(staff), form))
        wait_for_lock_waiters()
    assert "Appoint another" in saving.result().text
    assert User.objects.get(is_superuser=True) == staff


def test_open_orders_follow_an_address_changed_in_the_admin(admin_client, customer):
    order = place(make_variant(), customer=customer)
    submit(admin_client, page_of(customer), email="New@example.com")
    assert fresh(order).email == "new@example.com"


def test_a_superuser_who_cannot_sign_in_is_no_successor(admin_client, staff):
    User.objects.create_superuser("tokens@example.com")
    form = open_form(admin_client, page_of(staff))
    del form["is_superuser"]
    assert "Appoint another" in submit(admin_client, page_of(staff), form).text
