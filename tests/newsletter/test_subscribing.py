import re
from datetime import timedelta
from functools import partial
from threading import Barrier

import pytest
from django.test import Client
from django.utils import timezone, translation

from accounts.services import change_email
from audience.erased import erased_among, remember_erased
from audience.models import Contact
from audience.unsubscribing import unsubscribe, unsubscribe_url
from branding.home import published_sections
from core import expiring_values
from core.models import Bounce, Delivery, Priority
from newsletter import subscribing
from newsletter.confirmation_limits import queue_waiting_links
from newsletter.models import Confirmation
from newsletter.unconfirmed import prune_unconfirmed
from orders.models import Order
from privacy.erasing import erase_by_email
from shop.testing.factories import api_client, make_customer, make_variant
from shop.testing.racing import race
from tests.support.buyers import new_mails
from tests.support.drops import days, drop_of
from tests.support.guests import verified_customer
from tests.support.languages import offer_languages
from tests.support.mail import mail_goes_to_a_server, send_all_mail
from tests.support.migrating import migrated_back_to
from tests.support.tabs import Tab

FAN = "fan@example.com"


def ask(email=FAN, **more):
    answer = api_client().post("/api/v1/subscribers/", {"email": email}, format="json", **more)
    assert (answer.status_code, answer.content) == (202, b"")
    return answer


def link_in(mail):
    return re.search(r"/subscribe/confirm/\S+", mail.body)[0]


def mailed_link():
    [mail] = new_mails()
    return link_in(mail)


def follow(link):
    return Client(enforce_csrf_checks=True).post(link)


def contact(email=FAN):
    return Contact.objects.get(email=email)


def signed_in(customer):
    tab = Tab()
    tab.client.force_login(customer)
    return tab


def test_an_address_is_pending_until_its_link_is_posted_to(settings):
    with mail_goes_to_a_server(settings) as server:
        ask("Fan@Example.com")
        ask()  # A double tap.
        assert Priority.OFFER < Delivery.objects.get().priority < Priority.FIRST_BULK
        send_all_mail()
    [mail] = server.mails
    link = re.search(r"/subscribe/confirm/\S+", mail.get_body(["plain"]).get_content())[0]

    tab = Tab().open(link)
    assert (contact().status, contact().consented_at) == ("pending", None)
    assert "You are subscribed" in tab.press("Confirm").text
    first = contact()
    assert (first.status, first.source, bool(first.consented_at)) == ("subscribed", "api", True)
    assert "You are subscribed" in follow(link).text
    assert contact().consented_at == first.consented_at


def test_a_subscriber_gets_the_same_answer_and_no_mail():
    Contact.objects.create(email=FAN, status="subscribed", source="import")
    ask()
    assert (new_mails(), contact().status, contact().source) == ([], "subscribed", "import")


def test_the_language_of_the_asking_is_kept(settings):
    offer_languages(settings, "en", "ko")
    Contact.objects.create(email=FAN)
    with translation.override("ko"):
        subscribing.ask_for_news(email=FAN, source="home")
    follow(mailed_link())
    assert contact().language == "ko"


@pytest.mark.parametrize(
    "email", ["", "fan", '"f an"@example.com', "a\0@b.co", "a" * 300 + "@b.co"]
)
def test_what_is_no_address_is_refused(email):
    answer = api_client().post("/api/v1/subscribers/", {"email": email}, format="json")
    page = Tab().open("/").press("Subscribe", email=email)
    assert (answer.status_code, "Enter a valid email" in page.text) == (400, True)
    assert not Contact.objects.exists()


def test_only_confirming_undoes_an_unsubscribe_a_bounce_and_an_erasure():
    unsubscribe(email=FAN)
    Bounce.objects.create(email=FAN, reason="550")
    remember_erased([FAN])
    ask()
    link = mailed_link()
    assert all([contact().unsubscribed_at, Bounce.objects.exists(), erased_among([FAN])])

    follow(link)
    assert contact().status == "subscribed"
    assert not any([contact().unsubscribed_at, Bounce.objects.exists(), erased_among([FAN])])


@pytest.mark.parametrize("was_followed", [False, True])
@pytest.mark.parametrize("leave", [unsubscribe, partial(erase_by_email, actor="staff")])
def test_a_link_from_before_leaving_does_not_work(leave, was_followed):
    ask()
    link = mailed_link()
    if was_followed:
        follow(link)
    leave(email=FAN)
    ask()  # A stranger's request does not bring the old link back.
    assert (follow(link).status_code, contact().status) == (404, "pending")


def test_a_link_expires():
    ask()
    link = mailed_link()
    Confirmation.objects.update(expires_at=timezone.now())
    assert "no longer works" in follow(link).text
    assert contact().status == "pending"


def test_a_mailbox_gets_three_mails_a_day_however_it_is_spelt(redis_down):
    for name in ["fan", "f.an", "fan+1", "F.A.N+2", "fa.n", "fan+3"]:
        ask(f"{name}@example.com")
    assert len(new_mails()) == Contact.objects.count() == 3


def ask_at_once():
    Contact.objects.create(email=FAN)
    race([partial(subscribing.ask_for_news, email=FAN, source="home")] * 8)
    return len(new_mails())


def test_requests_at_once_make_one_mail():
    assert ask_at_once() == 1


def test_control_without_the_contacts_lock_only_the_mailboxs_limit_holds(monkeypatch):
    together, count = Barrier(2, timeout=30), subscribing.count_mail_to
    turns = iter([together.wait] * 2)

    def count_together(email):
        next(turns, int)()
        return count(email)

    monkeypatch.setattr(subscribing, "_lock_contact", lambda email, source: (contact(), False))
    monkeypatch.setattr(subscribing, "count_mail_to", count_together)
    assert ask_at_once() in {2, 3}


def test_one_network_is_limited(settings):
    settings.SHOP_SUBSCRIPTIONS_PER_HOUR = 2
    assert ["Retry-After" in ask(f"fan{n}@example.com") for n in range(3)] == [False, False, True]
    assert "Too many requests" in Tab().open("/").press("Subscribe", email=FAN).text
    ask(REMOTE_ADDR="192.0.2.7")
    assert len(new_mails()) == 3


@pytest.mark.parametrize(
    ("limit", "count"),
    [({"SHOP_CONFIRMATIONS_PER_HOUR": 2}, "hour"), ({"SHOP_BULK_MAILS_PER_DAY": 20}, "day")],
)
def test_past_the_shops_allowance_mails_wait(settings, limit, count):
    for name, value in limit.items():
        setattr(settings, name, value)
    for number in range(5):
        ask(f"fan{number}@example.com")
    queue_waiting_links()
    assert len(new_mails()) == 2

    expiring_values.delete(f"confirmations:{count}")
    queue_waiting_links()
    assert {mail.to[0] for mail in new_mails()} == {"fan3@example.com", "fan4@example.com"}


def test_an_address_known_for_nothing_else_is_forgotten_when_its_link_expires():
    Contact.objects.create(email="imported@example.com")
    unsubscribe(email="left@example.com")
    for name in ["stranger", "imported", "left", "tagged", "recent"]:
        ask(f"{name}@example.com")
    Contact.objects.filter(email="tagged@example.com").update(tags=["vip"])
    old = Confirmation.objects.exclude(contact__email="recent@example.com")
    old.update(expires_at=timezone.now() - timedelta(seconds=1))

    prune_unconfirmed()
    assert {each.email.split("@")[0]: each.status for each in Contact.objects.all()} == {
        "imported": "not_subscribed",
        "left": "unsubscribed",
        "tagged": "not_subscribed",
        "recent": "pending",
    }
    assert Confirmation.objects.count() == 1


def test_the_forms_of_shared_pages_need_no_token_and_name_their_place():
    drop = drop_of(make_variant(), starts_at=days(1))
    for path, source in [("/", "home"), (f"/drops/{drop.slug}/", f"drop:{drop.slug}")]:
        tab = Tab().open(path)
        assert "public" in tab.answer["Cache-Control"]
        tab.press("Subscribe", email=(email := f"{source[:4]}@example.com"))
        assert (tab.path, "we will mail you a link" in tab.text) == (path, True)
        assert contact(email).source == source
    Tab().open("/subscribe/").press("Subscribe", email=FAN, place="=evil()")
    assert contact().source == "form"
    assert Client(enforce_csrf_checks=True).post("/subscribe/", {"email": FAN}).status_code == 403


@pytest.mark.parametrize("ticks", [False, True])
def test_the_box_at_checkout_is_not_ticked_and_keeps_a_tick(ticks):
    variant = make_variant(requires_shipping=False)
    tab = Tab().open(f"/products/{variant.product.handle}/").press("Add to cart").open("/checkout/")
    assert "subscribe" not in tab.fields
    if ticks:
        tab.tick("subscribe")
    tab.enter("email", email=FAN).press("Place order")
    assert Order.objects.count() == 1
    asked = Confirmation.objects.values_list("contact__email", "source")
    assert list(asked) == [(FAN, "checkout")] * ticks


def test_an_api_order_may_subscribe_and_is_the_same_request_without(api, customer):
    body = {"lines": [{"variant": make_variant().pk, "quantity": 1}]}
    send = partial(api.post, "/api/v1/orders/", format="json", HTTP_IDEMPOTENCY_KEY="k")
    assert send(body | {"subscribe": "perhaps"}).status_code == 400
    assert [send(body | {"subscribe": True}).status_code for _ in range(2)] == [201, 200]
    assert send(body).status_code == 200
    assert Confirmation.objects.get().contact.email == customer.email


def test_an_account_that_owns_its_address_changes_its_subscription_at_once():
    customer = verified_customer()
    tab = signed_in(customer).open("/accounts/subscription/").press("Subscribe")
    assert (contact(customer.email).status, new_mails()) == ("subscribed", [])
    tab.press("Unsubscribe")
    assert contact(customer.email).status == "unsubscribed"

    change_email(user=customer, email=FAN)
    assert "another address" in tab.press("Subscribe").text
    assert not Contact.objects.filter(status="subscribed").exists()


def test_signing_up_with_an_address_neither_shows_nor_ends_its_subscription():
    customer = make_customer()
    Contact.objects.create(email=customer.email, status="subscribed")
    tab = signed_in(customer).open("/accounts/subscription/")
    assert "follow a link" in tab.text
    tab.press("Subscribe", unsubscribe="")
    assert contact(customer.email).status == "subscribed"


def test_a_corrected_address_leads_back_to_the_drop():
    path = f"/drops/{drop_of(make_variant(), starts_at=days(1)).slug}/"
    tab = Tab().open(path)
    tab.press("Subscribe", email="fan@example")
    tab.press("Subscribe", email=FAN)
    assert (tab.path, "we will mail you a link" in tab.text) == (path, True)


def test_whoever_unsubscribes_by_mistake_is_shown_the_way_back():
    link = unsubscribe_url(Contact.objects.create(email=FAN, status="subscribed"))
    assert 'href="/subscribe/"' in follow(link).text


@pytest.mark.parametrize(
    ("is_published", "kinds"),
    [
        (True, ["products", "subscribe"]),
        (False, ["next_drop", "products", "past_drops", "subscribe"]),
    ],
)
def test_a_home_page_that_was_arranged_earlier_gains_the_form(is_published, kinds):
    with migrated_back_to(("branding", "0008_redirects_and_customer_files")) as apps:
        sections = apps.get_model("branding", "HomeSection").objects
        sections.create(kind="products", position=40, is_published=is_published)
    assert [each.kind for each in published_sections()] == kinds
