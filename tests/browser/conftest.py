"""A real shop and a real Chromium. Every test fails on a console error or a foreign request."""

import pytest
from playwright.sync_api import expect

from tests.browser.backstage import Backstage
from tests.browser.visitors import MERCHANT, PASSWORD, PATIENCE_MS, Visitors, press, sign_up
from tests.support.chromium import chromium
from tests.support.migrated import cloned_shop

_OPEN_SHOP = f"""
from datetime import timedelta
from django.db.models import F
from accounts.services import create_administrator
from catalog.models import Product
from orders.models import ShippingMethod, TaxRate
from operations.demo.catalogue import add_catalogue

add_catalogue()
# A countdown that ran out would reload its page in the middle of a test.
Product.objects.update(sale_starts_at=F("sale_starts_at") + timedelta(days=1))
create_administrator(email={MERCHANT!r}, password={PASSWORD!r})
ShippingMethod.objects.create(name="Post", price=500)
TaxRate.objects.create(country="DE", percent=10)
"""


def pytest_itemcollected(item):
    item.add_marker("slow")


@pytest.fixture(autouse=True)
def db():
    """These tests reach their shop from outside."""


# Not for the session: while Playwright's event loop runs, Django refuses other tests' queries.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        expect.set_options(timeout=PATIENCE_MS)
        yield browser


@pytest.fixture(scope="package")
def backstage(browser):
    """Asks for the browser first, so that no shop is started only to be skipped."""
    with cloned_shop(SHOP_TIME_ZONE="Europe/Berlin") as shop:
        shop.manage("shell", "--command", _OPEN_SHOP)
        yield Backstage(shop)
        assert shop.audit() == []


@pytest.fixture
def visitors(browser, backstage):
    visitors = Visitors(browser, backstage.url)
    yield visitors
    visitors.leave()
    assert visitors.faults == []


@pytest.fixture
def free_banner(backstage):
    """Pauses the other tests' drops, so that the home page's banner shows the next one made."""
    scheduled, route = [], "staff/products/?page_size=200"
    while route:
        listed = backstage.call("GET", route)
        scheduled += [p["id"] for p in listed["results"] if p["sale_starts_at"] and not p["paused"]]
        route = listed["next"] and listed["next"].partition("/api/v1/")[2]
    for product in scheduled:
        backstage.call("PATCH", f"staff/products/{product}/", {"paused": True})
    yield
    for product in scheduled:
        backstage.call("PATCH", f"staff/products/{product}/", {"paused": False})


@pytest.fixture
def buyer(visitors):
    page = visitors.arrive("/accounts/signup/")
    sign_up(page)
    return page


@pytest.fixture
def merchant(visitors):
    page = visitors.arrive("/admin/")
    page.get_by_label("Email").fill(MERCHANT)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
    expect(page.get_by_role("heading", name="Paid orders")).to_be_visible()
    return page
