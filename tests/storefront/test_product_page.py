"""A product's page for a customer: what is their own on it, and how little it costs."""

import re
from datetime import timedelta

import pytest
import time_machine
from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore as DjangoSessionStore
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.models import User
from accounts.session_store import SessionStore
from catalog.models import Brand
from catalog.services import update_product, update_variant
from core.shared_pages import FOR_EVERYBODY_HEADER
from orders import services
from shop.testing.factories import make_coupon, make_customer, make_product, make_variant
from shop.testing.racing import race
from shop.testing.shopping import place
from tests.support.admin import open_form, said


@pytest.fixture(autouse=True)
def _slow_cache(settings):
    """So that whatever is fresh on a page is not fresh by luck."""
    settings.SHOP_CATALOG_CACHE_SECONDS = 600


@pytest.fixture
def variant():
    return make_variant(product=make_product(brand=Brand.objects.create(name="Acme")))


@pytest.fixture
def path(variant):
    return f"/products/{variant.product.handle}/"


def signed_in(customer, **options):
    client = Client()
    client.force_login(customer, **options)
    return client


def words(page):
    return " ".join(strip_tags(page.text).split())


def test_a_customer_sees_their_own_like_and_cart_at_once_and_nobody_else_does(
    customer, variant, path
):
    shopper, product = signed_in(customer), variant.product
    assert "♡ 0 ♡ Acme" in words(shopper.get(path))
    shopper.post(f"/likes/product/{product.pk}/", {"liked": "yes"})
    services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=2)
    services.set_cart_line(customer=customer, variant_id=make_variant().pk, quantity=3)
    assert "♥ 1 ♡ Acme" in words(shopper.get(path))
    shopper.post(f"/likes/brand/{product.brand_id}/", {"liked": "yes"})
    assert "♥ 1 ♥ Acme" in words(shopper.get(path))
    assert all("Cart 5" in words(shopper.get(address)) for address in [path, "/"])

    token = open_form(shopper, path)["csrfmiddlewaretoken"][0]
    personal = ["♥", 'class="count">5', customer.email, token]
    assert all(own in shopper.get(path).text for own in personal[:3])
    for other in [signed_in(make_customer()), Client()]:
        page = other.get(path)
        assert [own for own in personal if own in page.text] == []


def test_a_session_that_now_names_someone_else_shows_only_theirs(customer, variant, path):
    shopper, other = signed_in(customer), make_customer()
    services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=2)
    assert "Cart 2" in words(shopper.get(path))
    others = Session.objects.get(pk=signed_in(other).session.session_key)
    Session.objects.update(session_data=others.session_data)
    shown = words(shopper.get(path))
    assert (other.email in shown, "Cart 2" in shown, customer.email in shown) == (
        True,
        False,
        False,
    )


def test_an_edit_shows_at_once(customer, variant, path):
    shopper = signed_in(customer)
    assert "$10.00" in shopper.get(path).text
    update_variant(variant_id=variant.pk, price=1200)
    assert "$12.00" in shopper.get(path).text
    update_product(product_id=variant.product_id, status="draft")
    assert shopper.get(path).status_code == 404


def test_an_edit_shows_at_once_without_redis(redis_down, client, variant, path):
    assert "$10.00" in client.get(path).text
    update_variant(variant_id=variant.pk, price=1200)
    assert "$12.00" in client.get(path).text


def test_a_kept_product_opens_on_time(client, variant, path):
    opening = timezone.now() + timedelta(minutes=1)
    update_product(product_id=variant.product_id, sale_starts_at=opening)
    assert "Buy now" not in client.get(path).text
    with time_machine.travel(opening):
        assert "Buy now" in client.get(path).text


def test_one_visitors_size_is_not_chosen_for_the_next(client):
    product = make_product()
    small, _ = (make_variant(product=product, options={"Size": size}, stock=0) for size in "SM")
    path = f"/products/{product.handle}/"
    assert open_form(client, f"{path}?variant={small.pk}")["variant"] == str(small.pk)
    assert "variant" not in open_form(client, path)


def test_a_themes_part_is_rendered_for_each_customer(theme, customer, path):
    theme(price="Price for {{ user.email }}")
    for person in [customer, make_customer()]:
        page = signed_in(person).get(path)
        assert f"Price for {person.email}" in page.text
    assert FOR_EVERYBODY_HEADER not in Client().get(path)
    assert FOR_EVERYBODY_HEADER not in Client().get(re.search('data-follow="(.*?)"', page.text)[1])


ENDINGS = {
    "a new password": lambda user: User.objects.filter(pk=user.pk).update(password="other"),
    "deactivation": lambda user: User.objects.filter(pk=user.pk).update(is_active=False),
    "deletion": lambda user: user.delete(),
    "expiry": lambda user: Session.objects.update(expire_date=timezone.now()),
    "signing out": lambda user: Session.objects.all().delete(),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_that_has_ended_shows_nothing_of_its_customer(customer, variant, path, ending):
    shopper = signed_in(customer)
    services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=2)
    assert "Cart 2" in words(shopper.get(path))
    ENDINGS[ending](customer)
    shown = words(shopper.get(path))
    assert ("Sign in" in shown, "Cart 2" in shown, customer.email in shown) == (True, False, False)


class Refusing(AuthenticationBackend):
    def get_user(self, user_id):
        return None


def sign_everyone_out(get_response):
    def middleware(request):
        request.user = AnonymousUser()
        return get_response(request)

    return middleware


def test_a_shops_own_backend_decides_who_is_signed_in(settings, customer, path):
    from_before = signed_in(customer)
    settings.AUTHENTICATION_BACKENDS = [backend := f"{__name__}.Refusing"]
    for shopper in [from_before, signed_in(customer, backend=backend)]:
        assert customer.email not in shopper.get(path).text


def test_a_shops_own_middleware_decides_who_is_signed_in(settings, customer, path):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.sign_everyone_out"]
    assert customer.email not in signed_in(customer).get(path).text


def test_sessions_are_stored_as_djangos_own():
    stored = DjangoSessionStore()
    stored["size"] = "M"
    stored.save()
    assert SessionStore(stored.session_key)["size"] == "M"
    unknown = SessionStore("x" * 32)
    assert (unknown.get("size"), unknown.session_key) == (None, None)


def test_a_double_tap_on_claim_tells_the_winner_that_they_won(customer):
    coupon = make_coupon(quantity=1)
    tabs = [signed_in(customer) for _ in range(3)]
    form = {"code": coupon.code.lower()}
    taps = [lambda tab=tab: said(tab.post("/coupons/claim/", form))[0] for tab in tabs]
    won = f"{coupon.code} is yours: $5.00 off. Choose it at checkout."
    assert {*race(taps[:2]), taps[2]()} == {won}
    too_late = signed_in(make_customer()).post("/coupons/claim/", form)
    assert said(too_late) == ["All of these coupons have been claimed."]


def test_claiming_a_spent_coupon_again_does_not_promise_it(customer, variant):
    coupon = make_coupon(claimed_by=[customer])
    place(variant, customer=customer, coupon=coupon.code)
    answer = signed_in(customer).post("/coupons/claim/", {"code": coupon.code})
    assert said(answer) == [f"You have already used {coupon.code} on an order."]


@pytest.mark.parametrize(
    ("per_customer", "per_order", "box", "notes"),
    [
        (None, None, 'max="9999"', []),
        (None, 3, 'max="3"', ["3 an order"]),
        (5, 3, 'max="3"', ["5 a customer", "3 an order"]),
        (2, 3, 'max="2"', ["2 a customer"]),
        (None, 1, 'type="hidden"', ["1 an order"]),
    ],
)
def test_the_quantity_box_stops_at_the_lower_limit(client, per_customer, per_order, box, notes):
    product = make_product(limit_per_customer=per_customer, limit_per_order=per_order)
    make_variant(product=product)
    page = client.get(f"/products/{product.handle}/").text
    assert box in re.search('<input[^>]* name="quantity"[^>]*>', page)[0]
    assert re.findall(r"Limited to (.*?)\.", page) == notes
