"""People with a session get the shared copy, and one call tells them what is their own."""

import asyncio

import pytest
from django.test import Client, RequestFactory
from django.urls import include, path

from accounts.models import User
from catalog.services import update_product
from core.shared_pages import FOR_EVERYBODY_HEADER, completes_shared_copy, has_own_code
from likes.services import like
from orders.services import set_cart_line
from server.answers import Answer
from server.page_cache import PageCache
from shop.checks import check_fast_paths
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.shopping import place
from storefront.views.own_parts import answer_own_parts
from tests.support.database import statements
from tests.support.drops import days, drop_of
from tests.support.early_access import invite, upcoming_variant
from tests.support.languages import offer_languages
from tests.support.live_pages import tab_of
from tests.support.tabs import Tab
from waiting_room.services import join

STAMP = f"{__name__}.stamp"


def session_of(customer):
    return f"sessionid={tab_of(customer).client.session.session_key}"


def kept_copy(path, cookie, language="en"):
    """What the server's cache gives this visitor, if it need not pass their request on."""
    asked = RequestFactory().get(path, headers={"Cookie": cookie, "Accept-Language": language})
    renewals = []

    async def note(environ):
        renewals.append(environ)

    async def answer(environ):
        return Answer(page.status_code, list(page.items()), page.content)

    # Django cannot query inside the event loop, so the cache's question is put to it in between.
    asyncio.run(PageCache(note).get(asked.environ))
    if not renewals:
        return None
    page = Client().get(path, **{k: v for k, v in renewals[0].items() if k.startswith("HTTP_")})
    copy = asyncio.run(PageCache(answer).get(asked.environ))
    return copy and copy.body.decode()


def own_parts(customers, subject):
    sessions = [session_of(each) for each in customers]
    requests = [RequestFactory().get(f"/live/own/{subject}/", HTTP_COOKIE=e) for e in sessions]
    with statements() as sql:
        answers = answer_own_parts(requests)
    alone = [Client().get(f"/live/own/{subject}/", HTTP_COOKIE=each) for each in sessions]
    assert [each.content for each in answers] == [each.content for each in alone]
    assert all("no-store" in each["Cache-Control"] for each in [*answers, *alone])
    return [each.json() for each in alone], len(sql)


def involved(customers, subject):
    return [each["has_own_in_sale"] for each in own_parts(customers, subject)[0]]


@pytest.fixture
def variant():
    return make_variant()


@pytest.fixture
def address(variant):
    return f"/products/{variant.product.handle}/"


@pytest.fixture
def cookie(customer):
    return f"{session_of(customer)}; completes_pages=1"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_customers_request_fills_the_cache_with_nothing_of_theirs(
    settings, customer, cookie, variant, address, language
):
    offer_languages(settings, "en", "ko")
    set_cart_line(customer=customer, variant_id=variant.pk, quantity=2)
    like(user_id=customer.pk, target_type="product", target_id=variant.product_id)
    for page in ["/", address, f"/drops/{drop_of(variant).slug}/"]:
        copy = kept_copy(page, f"{cookie}; django_language={language}")
        assert f'<html lang="{language}"' in copy
        own = [
            customer.email,
            'pressed="true',
            'count">2',
            "csrfmiddlewaretoken",
            "data-has-session",
        ]
        assert [each for each in own if each in copy] == []


def test_joining_leads_to_the_copy_that_everybody_shares(customer):
    drop = drop_of(make_variant(), admit_per_minute=1, starts_at=days(1))
    browser = tab_of(customer).client
    browser.cookies["completes_pages"] = "1"
    headers = {"Origin": "http://testserver"}
    joined = browser.post(f"/queue/drops/{drop.pk}/join/", {"scripts": 1}, headers=headers)
    cookie = "; ".join(f"{name}={each.value}" for name, each in browser.cookies.items())
    copy = kept_copy(joined.url, cookie)
    assert "/queue/position/TICKET/" in copy
    assert customer.email not in copy


def test_joining_a_drop_asks_for_an_account_in_the_drops_name(client):
    drop = drop_of(make_variant(), admit_per_minute=1, title="First Light")
    page = client.post(f"/queue/drops/{drop.pk}/join/", follow=True)
    assert "Sign in or sign up to buy First Light." in page.text


@pytest.mark.parametrize("more", ["", "completes_pages=0", "{}; has_turn=1", "{}; messages=x"])
def test_no_script_a_redirect_a_turn_or_a_message_means_ones_own_page(customer, address, more):
    cookie = f"{session_of(customer)}; {more.format('completes_pages=1')}"
    assert kept_copy(address, cookie) is None


@pytest.mark.parametrize(
    ("markup", "is_shared"),
    [
        ("<p>Free returns</p>", True),
        ("{{ user.email }}", False),
        ("{% if request.user.is_authenticated %}Hello{% endif %}", False),
        ("{% if perms.catalog %}Edit{% endif %}", False),
        ("{{ cart_size }}", False),
        ("{% if 'product' in liked %}Yours{% endif %}", False),
        ("{{ request.session.colour }}", False),
    ],
)
def test_a_theme_that_looks_at_the_person_is_made_for_them(
    theme, cookie, address, markup, is_shared
):
    theme(markup)
    assert bool(kept_copy(address, cookie)) == is_shared


@pytest.mark.parametrize("name", ["base", "product_detail"])
def test_a_themes_page_that_cannot_be_completed_is_not_for_everybody(
    theme, tmp_path, address, name
):
    theme()
    text = {"base": "{% block main %}{% endblock %}"}.get(
        name, "{% extends 'storefront/base.html' %}"
    )
    (tmp_path / "storefront" / f"{name}.html").write_text(text)
    page = Client().get(address)
    assert ("public" in page["Cache-Control"], FOR_EVERYBODY_HEADER in page) == (True, False)


def test_a_batch_tells_each_their_own_in_as_many_statements_as_one(settings, variant):
    settings.SHOP_CATALOG_CACHE_SECONDS = 600
    people, subject = [make_customer() for _ in range(4)], f"product-{variant.product_id}"
    set_cart_line(customer=people[1], variant_id=variant.pk, quantity=2)
    like(user_id=people[2].pk, target_type="product", target_id=variant.product_id)
    parts, _ = own_parts(people, subject)
    assert [each["email"] for each in parts] == [each.email for each in people]
    assert [each["cart_size"] for each in parts] == [0, 2, 0, 0]
    assert [each["liked"] for each in parts] == [[], [], ["product"], []]
    assert own_parts(people, subject)[1] == own_parts(people[:1], subject)[1] == 3


def test_a_closed_account_is_told_nothing(customer):
    session = session_of(customer)
    User.objects.update(is_active=False)
    assert answer_own_parts([RequestFactory().get("/live/own/shop/", HTTP_COOKIE=session)]) == [
        None
    ]
    assert Client().get("/live/own/shop/", HTTP_COOKIE=session).json()["email"] is None


def test_only_those_with_an_order_a_place_or_an_invitation_ask_about_the_sale():
    variant = make_variant(product=make_product(limit_per_customer=1))
    buyer, queuer, regular = people = [make_customer() for _ in range(3)]
    place(variant, customer=buyer)
    place(make_variant(), customer=regular)
    update_product(product_id=variant.product_id, admit_per_minute=1)
    join(customer_id=queuer.pk, product_id=variant.product_id)
    assert involved(people, f"product-{variant.product_id}") == [True, True, False]
    [invited] = invite(early := upcoming_variant())
    assert involved([invited, regular], f"product-{early.product_id}") == [True, False]


def test_a_browser_that_stops_running_scripts_finds_its_own_page_and_buys(customer, address):
    tab = tab_of(customer)
    tab.client.cookies["completes_pages"] = "1"
    assert f"/own-page/?next={address}" in Tab().open(address).answer.text
    assert customer.email in tab.open(f"/own-page/?next={address}").text
    assert tab.client.cookies["completes_pages"].value == "0"
    assert tab.press("Buy now").path == "/checkout/"


@pytest.mark.parametrize("target", ["//other.example/", "https://other.example/", "x", ""])
def test_that_link_stays_in_the_shop(client, target):
    assert client.get("/own-page/", {"next": target}).url == "/"


def test_only_the_shops_own_page_signs_out_without_a_token(customer):
    client = tab_of(customer).client
    assert client.post("/sign-out/", headers={"Origin": "http://other.example"}).status_code == 403
    client.post("/sign-out/", headers={"Origin": "http://testserver"})
    assert client.get("/live/own/shop/").json()["kind"] == "nobody"


def stamp(get_response):
    return get_response


def test_middleware_sees_every_session_until_the_shop_vouches_for_it(settings, cookie, address):
    assert check_fast_paths() == []
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, STAMP]
    for seconds in [None, 1]:
        settings.SHOP_PAGE_CACHE_SECONDS = seconds
        [warning] = check_fast_paths()
        assert (STAMP in warning.msg, has_own_code()) == (True, True)
        assert not completes_shared_copy({"HTTP_COOKIE": cookie, "PATH_INFO": address})
    settings.SHOP_SKIPPABLE_MIDDLEWARE = [STAMP]
    assert (check_fast_paths(), has_own_code()) == ([], False)
    assert kept_copy(address, cookie)


@pytest.mark.parametrize(("route", "is_fast"), [("lookbook/", True), ("live/own/shop/", False)])
def test_an_own_url_costs_nothing_unless_it_takes_a_batched_ones_place(
    settings, cookie, address, route, is_fast
):
    class Urls:
        urlpatterns = (path(route, stamp), path("", include("shop.urls")))

    settings.ROOT_URLCONF = Urls
    assert (bool(kept_copy(address, cookie)), check_fast_paths() == []) == (is_fast, is_fast)
