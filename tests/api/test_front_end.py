"""A shop with a front end of its own: where its mails lead, and what is done from there."""

import re
from datetime import timedelta
from html import unescape
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core import mail
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from audience.models import Contact
from branding.mail import WEB_ADDRESS
from catalog.early_access import set_early_access
from core.frontend import KINDS, check_frontend_urls, page_url
from drops import services
from drops.models import Place
from newsletter.invitations import feed_invitations
from orders.selectors import order_url
from payments.models import Payment
from privacy.erasing import erase_by_email
from shop.settings.environment import named_urls
from shop.testing.factories import api_client, make_customer, make_product, make_staff, make_variant
from shop.testing.shopping import ADDRESS, audit, cancel, pay, place, post, ship
from tests.support.announcements import announce, make_subscribers, send_announcements
from tests.support.candidates import all_held, close, closed_raffle, join, open_raffle, run, serve
from tests.support.drops import days, drop_of
from tests.support.guests import EMAIL, bearer, place_as_guest
from tests.support.mail import send_all_mail

API, AUTH, FRONT = "/api/v1/", "/_allauth/app/v1/auth/", "https://front.example"
LOGIN = {"email": "fan@example.com", "password": "a long enough password"}


@pytest.fixture(autouse=True)
def front_end(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 60_000
    settings.SHOP_FRONTEND_URLS = {
        name: f"{FRONT}/{name}?from=mail" + "".join(f"&{e}={{{e}}}" for e in kind.placeholders)
        for name, kind in KINDS.items()
    }
    check_frontend_urls()


def links_in(letter):
    html = "".join(each for each, _type in letter.alternatives)
    return {*WEB_ADDRESS.findall(letter.body), *map(unescape, re.findall(r'href="(.*?)"', html))}


def mailed(kind):
    """What the newest link of this kind tells the front end's page."""
    send_all_mail()
    links = [e for letter in mail.outbox for e in links_in(letter) if f"{FRONT}/{kind}?" in e]
    return dict(parse_qsl(urlsplit(links[-1]).query))


def auth(route, body, client=None):
    return (client or api_client()).post(AUTH + route, body, format="json")


def test_a_fan_signs_up_enters_wins_and_pays_by_the_api_and_mailed_links_alone(settings):
    settings.SHOP_STOREFRONT, settings.SHOP_ORDER_URL = False, ""
    variant = make_variant(stock=1, product=make_product(buyers="verified"))
    raffle = open_raffle(variant)
    fan = bearer(auth("signup", LOGIN).json()["meta"]["access_token"])
    entry = f"{API}raffles/{raffle.pk}/entry/"
    assert fan.put(entry, {"variant": variant.pk}).status_code == 403
    assert auth("email/verify", {"key": mailed("confirm_email")["key"]}, fan).status_code == 200
    assert fan.put(entry, {"variant": variant.pk}).status_code == 200
    [waiting] = fan.get(API + "entries/").json()["results"]
    assert (waiting["status"], waiting["can_withdraw"], waiting["pay_by"]) == (
        "waiting",
        True,
        None,
    )

    close(raffle)
    run(raffle)
    route = f"orders/{mailed('offer')['order']}/"
    assert api_client().get(f"{API}raffles/{mailed('raffle')['raffle']}/").json()["seed"]
    fan = bearer(auth("login", LOGIN).json()["meta"]["access_token"])
    [won], order = fan.get(API + "entries/").json()["results"], fan.get(API + route).json()
    assert (won["order"], won["pay_by"]) == (order["id"], order["expires_at"])
    assert (won["status"], won["can_withdraw"]) == ("offered", False)
    assert fan.patch(API + route, {"address": ADDRESS}, format="json").status_code == 200
    assert post(fan, route + "pay/", {"token": "ok"}).status_code == 200
    back = Client().get(f"/payments/{Payment.objects.get().pk}/return/")
    assert back["Location"] == f"{FRONT}/payment_return?from=mail&order={order['id']}"
    assert fan.get(f"{API}orders/{mailed('order')['order']}/").json()["status"] == "paid"
    assert fan.get(API + "entries/").json()["results"][0]["status"] == "bought"
    assert audit() == []


def send_account_mails(settings):
    auth("signup", LOGIN)
    for route in ("password/request", "code/request"):
        auth(route, {"email": LOGIN["email"]})
        auth(route, {"email": "nobody@example.com"})
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    auth("signup", LOGIN | {"email": make_customer().email})
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    erase_by_email(email=LOGIN["email"], actor="staff")


def send_order_mails(settings):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    ship(pay(place(make_variant())))
    cancel(pay(place_as_guest(make_variant())))


def send_drop_mails(settings):
    raffle, _variant = closed_raffle(units=1, entries=2)
    winner, _loser = run(raffle)
    send_all_mail()
    pay(winner.order)
    run(raffle)
    variant, hold = all_held()
    join(variant)
    cancel(hold)
    serve()
    soon = timezone.now() + timedelta(seconds=settings.SHOP_REMINDER_SECONDS / 2)
    alone, member = make_variant(product=make_product(sale_starts_at=soon)), make_variant()
    drop_of(member, starts_at=soon)
    for each in (alone, member):
        services.add_reminder(customer=make_customer(), product_id=each.product_id)
    services.send_reminders()
    services.send_notices()


def send_news(settings):
    post(api_client(), "subscribers/", {"email": "new@example.com"})
    make_subscribers(1, tags=["vip"])
    drop = drop_of(make_variant(), starts_at=days(1))
    send_announcements(announce(), announce(drop=drop.pk))
    set_early_access(drop_id=drop.pk, starts_at=timezone.now(), tags=["vip"])
    post(api_client(make_staff()), f"staff/drops/{drop.pk}/early-access/invitations/")
    feed_invitations()


# Each module that writes to buyers, and what makes it do so.
SENDERS = {
    "branding/adapter.py": send_account_mails,
    "privacy/emails.py": send_account_mails,
    "orders/emails/__init__.py": send_order_mails,
    "drops/emails.py": send_drop_mails,
    "newsletter/confirmation_mail.py": send_news,
    "newsletter/announcements/letters.py": send_news,
    "newsletter/invitations.py": send_news,
}


def test_no_link_in_any_mail_leads_to_the_storefront(settings):
    for send in dict.fromkeys(SENDERS.values()):
        send(settings)
        send_all_mail()
    links = {link for letter in mail.outbox for link in links_in(letter)}
    assert [link for link in links if not link.startswith(FRONT)] == []
    assert {urlsplit(link).path[1:] for link in links} == KINDS.keys() - {"payment_return"}
    one_click = [
        e.extra_headers["List-Unsubscribe"]
        for e in mail.outbox
        if "List-Unsubscribe" in e.extra_headers
    ]
    assert {each.partition("/unsubscribe/")[0] for each in one_click} == {f"<{settings.SHOP_URL}"}
    assert "utm_source" in mailed("home")


def test_the_walk_knows_every_module_that_writes_to_buyers():
    root = Path(__file__).parents[2]
    packages = [each.parent for each in root.glob("*/__init__.py")]
    found = {
        str(file.relative_to(root))
        for package in packages
        if package.name not in {"tests", "backoffice"}
        for file in package.rglob("*.py")
        if re.search(r"^from branding\.mail import .*(send_mail|compose)", file.read_text(), re.M)
    }
    assert found == SENDERS.keys()


def test_a_reset_link_sets_a_password_and_staff_keep_the_shops_page(staff):
    auth("signup", LOGIN)
    auth("password/request", {"email": LOGIN["email"]})
    new = {"password": "another long password"}
    auth("password/reset", {"key": mailed("reset_password")["key"], **new})
    assert auth("login", LOGIN | new).status_code == 200
    auth("password/request", {"email": staff.email})
    assert {"/accounts/password/reset/key/" in e for e in links_in(mail.outbox[-1])} == {True}


def test_allauths_own_setting_still_serves_a_kind_that_is_not_named(settings):
    settings.SHOP_FRONTEND_URLS = {}
    settings.HEADLESS_FRONTEND_URLS = {"account_confirm_email": FRONT + "/old?key={key}"}
    auth("signup", LOGIN)
    assert mailed("old")["key"]


def test_a_reader_subscribes_and_leaves_and_both_can_be_repeated():
    anyone = api_client()
    post(anyone, "subscribers/", {"email": EMAIL})
    key = {"key": mailed("subscribe")["key"]}
    for _ in range(2):
        assert post(anyone, "subscribers/confirm/", key).json()["purpose"] == "news"
    send_announcements(announce())
    token = mailed("unsubscribe")["token"]
    answers = [
        post(anyone, "subscribers/unsubscribe/", {"token": e}) for e in (token + "x", token, token)
    ]
    assert [each.status_code for each in answers] == [404, 204, 204]
    assert Contact.objects.get().status == "unsubscribed"
    assert post(anyone, "subscribers/confirm/", key).status_code == 404


def test_the_link_in_an_offer_takes_an_account_off_its_waitlists(customer):
    (offered, hold), (other, _hold) = all_held(), all_held()
    join(offered, customer)
    waiting = join(other, customer)
    cancel(hold)
    serve()
    post(api_client(), "subscribers/unsubscribe/", {"token": mailed("unsubscribe")["token"]})
    assert Place.objects.get(pk=waiting.pk).stage == "withdrawn"


@pytest.mark.parametrize(("answer", "status"), [("confirm", "cancelled"), ("take-back", "paid")])
def test_a_guest_withdraws_with_no_token_and_answers_by_the_mailed_key(settings, answer, status):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    order = pay(place_as_guest(make_variant()))
    for email in ("wrong@example.com", EMAIL):
        sent = post(api_client(), "withdrawals/", {"order": order.pk, "email": email}, key="k")
        assert (sent.status_code, sent.content) == (202, b"")
    guest, route = bearer(mailed("order")["key"]), f"orders/{order.pk}/"
    [waiting] = guest.get(f"{API}{route}withdrawals/").json()["results"]
    assert post(guest, f"{route}withdrawals/{waiting['id']}/{answer}/").status_code == 200
    assert guest.get(API + route).json()["status"] == status


def test_values_are_quoted_and_other_kinds_keep_their_pages(settings):
    settings.SHOP_FRONTEND_URLS = {"product": FRONT + "/p/{handle}", "order": FRONT + "/o/{order}"}
    order = place(make_variant())
    assert page_url("product", handle="티/{x}?", product=1) == FRONT + "/p/%ED%8B%B0%2F%7Bx%7D%3F"
    assert page_url("raffle", raffle=7) == settings.SHOP_URL + "/raffles/7/"
    assert order_url(order, "offer") == f"{FRONT}/o/{order.pk}"
    settings.SHOP_STOREFRONT = False
    assert page_url("raffle", raffle=7) == ""


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        (f"orders={FRONT}/", "no kind of page"),
        (f"order={FRONT}/{{id}}", "no placeholder {id}"),
        (f"order={FRONT}/{{order", "must look like"),
        ("order=/orders/{order}", "must look like"),
        ("product=https://{handle}.example/", "must look like"),
        (f"subscribe={FRONT}/", "needs {key}"),
        (f"home={FRONT},home={FRONT}", "once for each name"),
        (FRONT, "name=URL"),
    ],
)
def test_a_wrong_setting_is_refused(settings, monkeypatch, given, complaint):
    def start():
        settings.SHOP_FRONTEND_URLS = named_urls("SHOP_FRONTEND_URLS")
        check_frontend_urls()

    monkeypatch.setenv("SHOP_FRONTEND_URLS", given)
    with pytest.raises(ImproperlyConfigured, match=re.escape(complaint)):
        start()


def test_the_setting_takes_spaces_or_commas(monkeypatch):
    monkeypatch.setenv("URLS", f" a={FRONT}/?x=1,2,b={FRONT},\n c={FRONT} ")
    assert named_urls("URLS") == {"a": FRONT + "/?x=1,2", "b": FRONT, "c": FRONT}
