"""What caches may keep, and the buttons on such pages."""

import re

import pytest
from allauth.core import context as allauth_context
from django.contrib import messages
from django.http import HttpRequest
from django.test import Client

from likes.models import Like
from shop.testing.factories import make_product, make_variant
from tests.support.admin import open_form

PUBLIC = "public, max-age=1"
OWN_ORIGIN = {"Origin": "http://testserver"}


@pytest.fixture
def product():
    return make_variant().product


@pytest.fixture
def path(product):
    return f"/products/{product.handle}/"


def is_private(page):
    directives = set(page["Cache-Control"].split(", "))
    return {"private", "no-store"} <= directives and "public" not in directives


def test_visitors_without_a_session_get_the_same_page_and_no_cookie(path):
    other = Client(REMOTE_ADDR="192.0.2.7", headers={"User-Agent": "Other", "Cookie": "ad=1"})
    for address in ["/", "/?search=item", path]:
        pages = [Client().get(address), other.get(address)]
        assert len({re.sub(r'data-now="[^"]+"', "", page.text) for page in pages}) == 1
        for page in pages:
            assert (page["Cache-Control"], page["Vary"]) == (PUBLIC, "Cookie, Accept-Language")
            assert not page.cookies


@pytest.mark.parametrize(
    "headers",
    [
        {"Cookie": "sessionid=unknown"},
        {"Cookie": "messages=some"},
        {"Cookie": "csrftoken=malformed"},
        {"Authorization": "Bearer x"},
    ],
)
def test_a_request_that_is_somebodys_gets_a_private_page(client, path, headers):
    assert is_private(client.get(path, headers=headers))


def test_a_customers_pages_are_private(client, customer, path):
    client.force_login(customer)
    assert all(is_private(client.get(address)) for address in ["/", path, "/cart/", "/likes/"])


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("{% csrf_token %}", "csrfmiddlewaretoken"),
        ("{{ request.COOKIES.name }}", "Kim"),
        ("{% if not request.COOKIES.consent %}Cookies?{% endif %}", "Cookies?"),
        ("{{ request.headers.user_agent }}", "Phone"),
        ("{{ request.META.REMOTE_ADDR }}", "192.0.2.7"),
        ("{{ request.environ.REMOTE_ADDR }}", "192.0.2.7"),
        ("{{ request.session.colour|default:'Plain' }}", "Plain"),
    ],
)
def test_a_theme_that_tells_visitors_apart_works_and_is_private(theme, path, markup, shown):
    theme(markup)
    visitor = Client(REMOTE_ADDR="192.0.2.7", headers={"User-Agent": "Phone", "Cookie": "name=Kim"})
    page = visitor.get(path)
    assert (shown in page.text, is_private(page)) == (True, True)


def test_a_theme_may_use_the_address(client, theme, path):
    theme("{{ request.build_absolute_uri }} {{ request.GET.x }} {{ user.is_staff }} {{ request }}")
    page = client.get(path)
    assert (f"http://testserver{path}" in page.text, page["Cache-Control"]) == (True, PUBLIC)


def reads_a_header(request):
    assert isinstance(request, HttpRequest)
    return {"country": request.headers.get("Country")}


def asks_allauth_for_the_request(request):
    return {"address": allauth_context.request.META["REMOTE_ADDR"]}


def writes_to_the_session(request):
    request.session["seen"] = True
    return {}


def leaves_a_message(request):
    messages.info(request, "Welcome")
    return {}


@pytest.mark.parametrize(
    "processor",
    [reads_a_header, asks_allauth_for_the_request, writes_to_the_session, leaves_a_message],
)
def test_a_personal_context_processor_makes_the_page_private(client, theme, path, processor):
    theme(processor=processor)
    assert is_private(client.get(path))


def locate(get_response):
    def middleware(request):
        request.country = "KR"
        return get_response(request)

    return middleware


def test_a_shop_with_its_own_middleware_shares_only_when_it_asks_to(settings, theme, path):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.locate"]
    assert is_private(Client().get(path))
    settings.SHOP_PAGE_CACHE_SECONDS = 2
    assert Client().get(path)["Cache-Control"] == "public, max-age=2"
    theme("{{ request.country }}")
    assert is_private(Client().get(path))


def set_a_cookie(get_response):
    def middleware(request):
        response = get_response(request)
        response.set_cookie("visitor", "1")
        return response

    return middleware


def test_a_page_that_a_middleware_gives_a_cookie_is_not_public(client, settings, path):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.set_a_cookie"]
    settings.SHOP_PAGE_CACHE_SECONDS = 1
    assert set(client.get(path)["Cache-Control"].split(", ")) == {"private", "max-age=1"}


@pytest.mark.parametrize("address", ["/products/gone/", "/missing.css", "/accounts/email/"])
def test_every_other_page_that_names_the_customer_is_private(client, customer, address):
    client.force_login(customer)
    page = client.get(address)
    assert (customer.email in page.text, "private" in page["Cache-Control"]) == (True, True)


def test_sharing_can_be_turned_off(client, settings, path):
    settings.SHOP_PAGE_CACHE_SECONDS = 0
    assert is_private(client.get(path))


@pytest.mark.parametrize(
    "button", ["/likes/product/{}/", "/coupons/claim/", "/queue/{}/join/", "/cart/line/"]
)
def test_a_shared_pages_button_needs_the_shops_own_origin(button):
    address = button.format(make_product().pk)
    visitor = Client(enforce_csrf_checks=True)
    assert visitor.post(address, headers=OWN_ORIGIN).status_code == 302
    for origin in ["http://other.example", "http://testserver.other.example", "null"]:
        assert visitor.post(address, headers={"Origin": origin}).status_code == 403
    assert visitor.post(address).status_code == 403


def test_a_page_from_before_signing_in_still_works_and_so_does_a_token(customer, product, path):
    visitor, like = Client(enforce_csrf_checks=True), f"/likes/product/{product.pk}/"
    visitor.force_login(customer)
    visitor.post(like, {"liked": "yes"}, headers={"Origin": "http://other.example"})
    assert not Like.objects.exists()
    visitor.post(like, {"liked": "yes"}, headers=OWN_ORIGIN)
    assert Like.objects.exists()
    token = open_form(visitor, path)["csrfmiddlewaretoken"][0]
    visitor.post(like, {"liked": "no", "csrfmiddlewaretoken": token})
    assert not Like.objects.exists()
