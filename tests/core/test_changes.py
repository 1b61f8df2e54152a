"""Events about products and customers: one for each save, by every way in."""

from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.guests import create_guest
from accounts.models import User
from accounts.services import change_email
from audience.customers import change_tags
from audience.models import Contact
from audience.unsubscribing import unsubscribe
from catalog import services
from catalog.copies import duplicate_product
from catalog.models import Brand
from catalog.photos import upload_photo
from core.db import bounded_transaction
from core.errors import Invalid
from core.models import Delivery, Event, WebhookEndpoint
from core.outbox.dispatching import dispatch_events
from drops.services import call_off_raffle, update_drop
from newsletter import subscribing
from newsletter.models import Confirmation
from newsletter.unconfirmed import prune_unconfirmed
from orders.customers.contacts import add_new_buyers
from privacy.erasing import erase_by_email
from shop.testing.factories import api_client, make_product, make_staff, make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import ADDRESS, pay, place, post
from spreadsheets.catalog.product_import import import_products
from spreadsheets.customers.customer_import import import_customers
from tests.support.admin import submit
from tests.support.candidates import open_raffle
from tests.support.drops import drop_of
from tests.support.guests import EMAIL, place_as_guest
from tests.support.pictures import picture_file
from tests.support.racing import wait_for_lock_waiters

API = "/api/v1/"
TOPICS = [f"{a}.{b}" for a in ("product", "customer") for b in ("created", "updated", "deleted")]


@pytest.fixture(autouse=True)
def endpoint():
    return WebhookEndpoint.objects.create(url="https://erp.invalid/", topics=TOPICS)


def heard():
    """Since the last call, as the verb and the ids."""
    events = Event.objects.filter(topic__in=TOPICS).order_by("pk")
    names = ("product", "customer", "subscriber")
    found = [
        (each.topic.partition(".")[2], *(each.payload[n] for n in names if n in each.payload))
        for each in events
    ]
    events.delete()
    return found


def test_a_product_through_the_api(staff_api):
    body = {
        "title": "Tee",
        "variants": [
            {"price": 100, "stock": 1},
            {"price": 200, "stock": 1, "options": {"Size": "L"}},
        ],
    }
    pk = post(staff_api, "staff/products/", body).json()["id"]
    route = f"{API}staff/products/{pk}/"
    assert heard() == [("created", pk)]
    change = {"status": "archived", "images": [{"url": "https://cdn.invalid/a.jpg"}]}
    for _ in range(2):
        assert staff_api.patch(route, change, format="json").status_code == 200
    assert Event.objects.get().payload == {"product": pk, "handle": "tee", "status": "archived"}
    services.delete_product(product_id=pk)
    assert heard() == [("updated", pk), ("deleted", pk)]


def test_an_admin_save_of_many_steps_is_one_event_and_an_idle_one_is_none(admin_client):
    brand = Brand.objects.create(name="Kiln")
    pk = make_variant(product=make_product(brand=brand)).product_id
    url = f"/admin/catalog/product/{pk}/change/"
    assert submit(admin_client, url, title="New", **{"variants-0-sku": "A"}).status_code == 302
    assert heard() == [("updated", pk)]
    assert submit(admin_client, url).status_code == 302
    assert heard() == []
    submit(admin_client, f"/admin/catalog/brand/{brand.pk}/change/", name="Oven")
    assert heard() == [("updated", pk)]


def test_variants_photos_drops_raffles_and_copies():
    variant = make_variant()
    once = [("updated", pk := variant.product_id)]
    for _ in range(2):
        services.update_variant(variant_id=variant.pk, sku="A")
    assert heard() == once
    upload_photo(product_id=pk, file=picture_file())
    assert heard() == once
    raffle = open_raffle(variant)
    assert heard() == once
    call_off_raffle(raffle_id=raffle.pk)
    assert heard() == once
    drop = drop_of(variant)
    assert heard() == once
    update_drop(drop_id=drop.pk, title="Only the drop's")
    assert heard() == []
    update_drop(drop_id=drop.pk, paused=True)
    assert heard() == once
    copy = duplicate_product(product_id=pk, title="Copy", actor="staff")
    assert heard() == [("created", copy.pk)]


def test_a_step_that_is_rolled_back_tells_nobody():
    def refused():
        with bounded_transaction():
            services.create_product(title="Tee", variants=[], actor="staff")
            raise Invalid

    with bounded_transaction(), pytest.raises(Invalid):
        refused()
    assert heard() == []


def upload(lines):
    file = BytesIO("\n".join(lines).encode())
    file.name = "file.csv"
    return file


def test_a_product_import_tells_in_bulk_of_what_it_changed():
    def bring(count, *, price=10, stock=5, **options):
        rows = [f"p{n},P{n},S{n},{price if n else 10},shopify,{stock}" for n in range(count)]
        header = (
            "Handle,Title,Variant SKU,Variant Price,Variant Inventory Tracker,Variant Inventory Qty"
        )
        with CaptureQueriesContext(connection) as seen:
            import_products(upload([header, *rows]), actor="staff", **options)
        return [verb for verb, _pk in heard()], sum("core_event" in e["sql"] for e in seen)

    assert bring(20, dry_run=True) == ([], 0)
    assert bring(20) == (["created"] * 20, 1)
    assert bring(20, stock=9) == ([], 0)
    assert bring(20, price=12) == (["updated"] * 19, 1)


def test_a_customer_import_tells_of_what_it_changed():
    def bring(tag, **options):
        rows = ["Email,Tags", "a@example.com,x", f"b@example.com,{tag}"]
        import_customers(upload(rows), actor="staff", **options)
        return [each[0] for each in heard()]

    assert [bring("x", dry_run=True), bring("x"), bring("x")] == [[], ["created"] * 2, []]
    assert bring("y") == ["updated"]


def test_an_account_from_sign_up_to_erasure(admin_client, staff_api):
    login = {"email": EMAIL, "password": "a long enough password"}
    api_client().post("/_allauth/app/v1/auth/signup", login, format="json")
    user = User.objects.get(email=EMAIL)
    assert heard() == [("created", user.pk, None)]
    once = [("updated", user.pk, None)]
    for _ in range(2):
        api_client(user).put(API + "address/", ADDRESS, format="json")
    assert heard() == once
    route = f"{API}staff/customers/{user.pk}/"
    assert staff_api.get(route).json()["address"]["city"] == ADDRESS["city"]
    assert api_client(make_staff(["accounts.view_user"])).get(route).json()["address"] is None
    for _ in range(2):
        change_email(user=user, email="new@example.com")
    assert heard() == once
    url = f"/admin/accounts/user/{user.pk}/change/"
    submit(admin_client, url, email="newer@example.com", is_active="")
    assert heard() == once
    unsubscribe(email="newer@example.com")
    contact = Contact.objects.get()
    assert heard() == [("updated", user.pk, contact.pk)]
    erase_by_email(email="newer@example.com", actor="staff")
    assert heard() == []
    assert Event.objects.get(topic="customer.erased").payload["subscribers"] == [contact.pk]


def test_a_guest_is_a_customer_once_they_have_paid_and_again_with_an_account():
    pay(place_as_guest(make_variant()))
    assert heard() == []
    for _ in range(2):
        add_new_buyers()
    contact = Contact.objects.get()
    assert heard() == [("created", None, contact.pk)]
    user = User.objects.create_user(EMAIL)
    assert heard() == [("created", user.pk, contact.pk)]


@pytest.mark.django_db(transaction=True)
def test_a_buyer_who_subscribes_during_the_sweep_is_created_once():
    pay(place_as_guest(make_variant()))
    with bounded_transaction():
        subscribing.ask_for_news(email=EMAIL, source="api")
        sweep = in_background(add_new_buyers)
        wait_for_lock_waiters()
    sweep.result(20)
    assert heard() == [("created", None, Contact.objects.get().pk)]


@pytest.mark.django_db(transaction=True)
def test_someone_who_unsubscribes_as_they_are_added_is_created_once():
    with bounded_transaction():
        subscribing.ask_for_news(email=EMAIL, source="api")
        leaving = in_background(lambda: unsubscribe(email=EMAIL))
        wait_for_lock_waiters()
    leaving.result(20)
    assert [event[0] for event in heard()] == ["created", "updated"]


def test_subscribing_tagging_and_never_confirming():
    for email in (EMAIL, EMAIL, "stranger@example.com"):
        subscribing.ask_for_news(email=email, source="api")
    fan, stranger = Contact.objects.order_by("pk")
    assert heard() == [("created", None, fan.pk), ("created", None, stranger.pk)]
    for _ in range(2):
        subscribing.confirm(fan.confirmations.get().key)
        change_tags(Contact.objects.filter(pk=fan.pk), add=["vip"])
    assert heard() == [("updated", None, fan.pk)] * 2
    Confirmation.objects.update(expires_at=timezone.now())
    prune_unconfirmed()
    assert heard() == [("deleted", None, stranger.pk)]


def test_only_those_who_chose_a_topic_hear_it_and_otherwise_nothing_is_stored(endpoint, settings):
    WebhookEndpoint.objects.update(topics=["order.paid"])
    with CaptureQueriesContext(connection) as seen:
        product = services.create_product(title="Tee", variants=[], actor="staff")
    assert [("webhookendpoint" in e["sql"], "md5" in e["sql"]) for e in seen].count(
        (False, False)
    ) == len(seen) - 1
    User.objects.create_user(EMAIL)
    assert heard() == []
    settings.SHOP_EVENT_HANDLERS = {"product.updated": ["own.handler"]}
    services.update_product(product_id=product.pk, title="Shirt")
    dispatch_events()
    assert list(Delivery.objects.values_list("handler", "endpoint")) == [("own.handler", None)]


def test_ordering_never_asks_who_listens(customer):
    variant = make_variant()
    with CaptureQueriesContext(connection) as seen:
        pay(place(variant, customer=customer))
        pay(place_as_guest(variant, guest=create_guest()))
    assert [each["sql"] for each in seen if "webhookendpoint" in each["sql"]] == []
