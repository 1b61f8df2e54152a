"""axe-core finds no serious or critical fault on the storefront, light or dark."""

import json
from urllib.parse import urlsplit

import pytest

from tests.browser.test_every_page import STOREFRONT, fits_both_screens
from tests.browser.visitors import buy_now, link, new_email, press, shows
from tests.support.chromium import faults_on
from tests.support.pictures import picture_file

SIGNED_OUT = [
    "/accounts/login/",
    "/accounts/login/code/",
    "/accounts/signup/",
    "/accounts/password/reset/",
    "/accounts/password/reset/done/",
    "/accounts/password/reset/key/1-spent/",
]
_SET_THE_SCENE = """
import json
from datetime import timedelta
from django.utils import timezone
from accounts.models import User
from drops.emails import unsubscribe_url
from drops.services import create_raffle
from orders.models import ShippingMethod
from shop.testing.shopping import ADDRESS, pay, place, ship
from catalog.models import Variant

buyer, variant = User.objects.get(email={email!r}), Variant.objects.get(pk={variant})
terms = dict(customer=buyer, address=ADDRESS, shipping_method=ShippingMethod.objects.first().pk)
unpaid, paid, shipped = (place(variant, **terms) for _ in range(3))
pay(paid)
ship(pay(shipped), "1Z999")
closes_at = timezone.now() + timedelta(hours=1)
raffle = create_raffle(product_id={prize}, entries_close_at=closes_at, pay_within_seconds=600)
orders = [f"/orders/{{order.pk}}/" for order in (unpaid, paid, shipped)]
others = [f"/raffles/{{raffle.pk}}/", unsubscribe_url(buyer)]
print(json.dumps([*orders, orders[1] + "address/", *others]))
"""
_BRAND = {
    "colour": "#ffee00",
    "announcement": "Free post",
    "announcement_link": "/coupons/",
    "company_name": "Salt Ltd",
    "social_links": "instagram.com/salt",
    "menu-0-label": "New",
    "menu-0-url": "/",
}
_UNBRAND = "from branding.models import Branding; Branding.objects.all().delete()"


def faults_at(page, paths):
    found = []
    for path in paths:
        assert page.goto(path).ok, path
        assert urlsplit(page.url).path == urlsplit(path).path
        found += faults_on(page)
    return found


def test_browsing_and_checkout(buyer, backstage):
    buy_now(buyer, backstage.new_product())
    assert faults_at(buyer, STOREFRONT) == []


def test_orders_and_the_ways_into_a_drop(buyer, backstage):
    tomorrow = "2099-01-01T10:00:00Z"
    sold, prize, coming, queued, gone = (
        backstage.new_product(**rules)
        for rules in [
            {},
            {},
            {"sale_starts_at": tomorrow},
            {"admit_per_minute": 1},
            {"waitlist": True},
        ]
    )
    backstage.rival_holds(gone["variants"][0], 5)
    early = {"starts_at": "2020-01-01T10:00:00Z", "code": "Friends"}
    backstage.call("POST", f"staff/products/{coming['id']}/early-access/", early)
    backstage.call("POST", f"waiting-room/{queued['id']}/", token=backstage.rival)
    email = buyer.locator("footer a", has_text="@").inner_text()
    scene = _SET_THE_SCENE.format(email=email, variant=sold["variants"][0]["id"], prize=prize["id"])
    printed = backstage.shop.manage("shell", "--command", scene).stdout
    paths = [
        *(urlsplit(each).path for each in json.loads(printed.splitlines()[-1])),
        *("/orders/", f"/waitlist/{gone['id']}/"),
        *(f"/reminders/{coming['id']}/", f"/early-access/{coming['id']}/"),
        *(f"/products/{each['handle']}/" for each in [prize, gone, queued]),
    ]
    found = faults_at(buyer, paths)
    buyer.get_by_role("radio").first.check()
    press(buyer, "Join the queue")
    assert "/queue/" in buyer.url
    assert found + faults_on(buyer) == []


def test_signing_in_and_error_pages(visitors):
    page = visitors.arrive("/")
    found = faults_at(page, SIGNED_OUT)
    page.goto("/accounts/login/")
    page.get_by_label("Email").fill("nobody@example.com")
    page.get_by_label("Password").fill("wrong")
    press(page, "Sign In")
    shows(page, "not correct")
    found += faults_on(page)
    page.goto("/accounts/login/code/")
    page.get_by_label("Email").fill(new_email())
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.url.endswith("/confirm/")
    found += faults_on(page)
    assert visitors.faults == []
    page.goto("/accounts/password/reset/")
    page.context.clear_cookies()
    page.get_by_label("Email").fill(new_email())
    with page.expect_navigation():
        page.keyboard.press("Enter")
    shows(page, "This page is out of date")
    found += faults_on(page)
    assert page.goto("/nowhere/").status == 404
    found += faults_on(page)
    visitors.faults.clear()  # The browser logs the 403 and the 404.
    assert found == []


@pytest.fixture
def pale_brand(merchant, backstage, visitors):
    """The home page, once the merchant has branded the shop in the admin."""
    page = visitors.arrive("/")
    link(merchant, "Branding").click()
    logo = picture_file((0, 0, 0, 128), (400, 100), "PNG", "RGBA").read()
    merchant.get_by_label("Logo", exact=True).set_input_files(
        {"name": "logo.png", "mimeType": "image/png", "buffer": logo}
    )
    for name, typed in _BRAND.items():
        merchant.locator(f"#id_{name}").fill(typed)
    press(merchant, "Save")
    shows(merchant, "was changed successfully")
    fits_both_screens(merchant)
    reload_until(page, announcements=1)
    yield page
    backstage.shop.manage("shell", "--command", _UNBRAND)
    reload_until(page, announcements=0)


def reload_until(page, *, announcements):
    page.goto("/")
    while page.locator(".announcement").count() != announcements:
        page.wait_for_timeout(200)
        page.reload()


def test_a_pale_brand_and_the_control_that_a_fault_is_found(pale_brand):
    page = pale_brand
    colour = "getComputedStyle(document.querySelector('.announcement')).backgroundColor"
    assert page.evaluate(colour) == "rgb(255, 238, 0)"
    assert faults_at(page, ["/", "/products/studio-hoodie/"]) == []
    fits_both_screens(page)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 21, 24)"
    page.evaluate("document.querySelector('.announcement').style.color = 'white'")
    assert ["color-contrast" in fault for fault in faults_on(page)] == [True, True]
