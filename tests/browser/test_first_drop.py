"""From an empty shop to a drop of three products, sold through one queue, and its report."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from operations.runtime.network import LOOPBACK
from tests.browser.test_first_sale import FIRST_START, fill, photo
from tests.browser.test_merchant import save
from tests.browser.visitors import (
    MERCHANT,
    PASSWORD,
    PHONE,
    Visitors,
    button,
    link,
    press,
    review_order,
    shows,
    sign_up,
)
from tests.support.chromium import faults_on
from tests.support.migrated import cloned_shop

PRICES = {"Linen Shirt": "60", "Straw Hat": "30", "Canvas Tote": "20"}
MOST_SCREENS = 10


@pytest.fixture
def visitors(browser):
    with cloned_shop(SHOP_TIME_ZONE="UTC") as shop:
        shop.manage("shell", "--command", FIRST_START)
        visitors = Visitors(browser, f"http://{LOOPBACK}:{shop.start_web(workers=1)}")
        yield visitors
        visitors.leave()
        assert (visitors.faults, shop.audit()) == ([], [])


def follow(page, name):
    with page.expect_navigation():
        link(page, name).first.click()


def add_the_products(page):
    for last, (title, price) in enumerate(PRICES.items(), 1 - len(PRICES)):
        expect(page.locator("[name=status]")).to_have_value("draft")
        fill(page, title=title, **{"variants-0-price": price, "variants-0-opening_stock": "5"})
        press(page, "Save and plan a drop" if last == 0 else "Save and add another")


def plan_the_drop(page):
    chosen = page.locator("[data-chosen] b")
    page.locator("#id_title").fill("High Summer")
    page.get_by_role("checkbox", name="Straw Hat").check()
    page.get_by_placeholder("Add by title").fill("linen")
    page.get_by_role("checkbox", name="Linen Shirt").check()
    for move in ["Linen Shirt up", "Linen Shirt up", "Canvas Tote down"]:
        button(page, f"Move {move}").click()
    expect(chosen).to_have_text(list(PRICES))
    now = datetime.now(UTC)
    fill(page, starts_at_0=f"{now:%Y-%m-%d}", starts_at_1=f"{now:%H:%M}")
    fill(page, admit_per_minute="60", limit_per_customer="3")
    page.locator("[name=picture_url-file]").set_input_files(photo("teal", (1600, 900)))
    save(page)
    expect(chosen).to_have_text(list(PRICES))


def put_right_what_the_check_found(page):
    follow(page, "Set up shipping")
    fill(page, name="Post", price="5")
    save(page)
    expect(page.locator("#check")).to_contain_text("play money")
    expect(page.locator("#check")).not_to_contain_text("shipping")


def buy_all_three_in_one_turn(page):
    sign_up(page)
    page.goto("/drops/high-summer/")
    press(page, "Join the queue")
    for title in PRICES:
        with page.expect_navigation():
            page.locator("#products li", has_text=title).get_by_role("button").first.click()
        expect(page.locator(".in-cart")).to_contain_text(title)
    follow(page, "Check out")
    review_order(page)
    press(page, "Place order")
    for text in ["Thank you", "$115.00", *PRICES]:
        shows(page, text)


def test_a_merchant_runs_a_first_drop_in_at_most_ten_screens(visitors):
    merchant = visitors.arrive("/admin/")
    screens = [merchant.url]  # Every page that loads counts: the sign-in, and a second visit too.
    merchant.on("domcontentloaded", lambda page: screens.append(page.url))
    merchant.get_by_label("Email").fill(MERCHANT)
    merchant.get_by_label("Password").fill(PASSWORD)
    press(merchant, "Log in")
    follow(merchant, "Plan your first drop")
    add_the_products(merchant)
    plan_the_drop(merchant)
    put_right_what_the_check_found(merchant)
    assert faults_on(merchant) == []

    buy_all_three_in_one_turn(visitors.arrive("/accounts/signup/", viewport=PHONE))

    follow(merchant, re.compile("^Report$"))
    expect(merchant.locator("#sizes .report-product")).to_have_text(list(PRICES))
    expect(merchant.locator(".shop-figures dd")).to_have_text(["3", "1", "0", "$110.00"])
    expect(merchant.locator("#funnel td")).to_have_text(["0", "1", "1", "1", "1"])
    assert len(screens) <= MOST_SCREENS, screens
