import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import button, shows
from tests.spreadsheets.samples import records

SAVE = re.compile(r"^\s*Save\s*$")


@pytest.fixture(params=["with the script", "server alone"])
def clicker(request, merchant):
    if request.param == "server alone":
        merchant.route(
            "**/shop/admin.js", lambda route: route.fulfill(content_type="text/javascript")
        )
    return merchant


def double_click(page, name):
    """With a pause between the clicks, so that the first request is under way."""
    button(page, name).first.dblclick(delay=15, no_wait_after=True)


def test_a_size_is_added_once(clicker, backstage):
    product = backstage.new_product()
    sizes = len(product["variants"])
    clicker.goto(f"/admin/catalog/product/{product['id']}/change/")
    clicker.get_by_text("Add sizes or colours").click()
    clicker.get_by_label("Size: values").fill("XL")
    for name, value in {"price": "10", "opening_stock": "7"}.items():
        clicker.locator(f"[name=variants-{sizes}-{name}]").fill(value)
    double_click(clicker, SAVE)
    expect(clicker).to_have_url("/admin/catalog/product/")
    assert len(backstage.call("GET", f"staff/products/{product['id']}/")["variants"]) == sizes + 1


def test_the_pick_list_has_the_orders(clicker, backstage):
    order = backstage.rival_buys(backstage.new_product()["variants"][0])
    clicker.goto("/admin/spreadsheets/fileimport/exports/")
    with clicker.expect_download() as download:
        double_click(clicker, "Start packing and download")
    rows = records(Path(download.value.path()).read_text())
    assert str(order["id"]) in [row["order"] for row in rows]


def test_a_new_api_key_is_shown(merchant):
    merchant.goto("/admin/accounts/apikey/add/")
    merchant.locator("select[name=user]").select_option(index=1)
    merchant.get_by_label("Name").fill("Clicked twice")
    double_click(merchant, SAVE)
    shows(merchant, "Copy the key now")
    expect(merchant.get_by_role("row", name="Clicked twice")).to_have_count(1)
