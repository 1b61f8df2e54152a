"""An open product page follows the sale, and is never reloaded."""

import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import PHONE, button, link, press, shows, sign_up, size

LIVE = "**/live/products/*/"
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
# Notes when each poll starts, by the page's clock, and answers it at once with a status.
STUB_POLLS = """status => {
    window.polls = [];
    window.fetch = async () => {
        polls.push(Date.now());
        return new Response("", { status, headers: { "Retry-After": "10" } });
    };
}"""


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


def path_of(product):
    return f"/products/{product['handle']}/"


@pytest.fixture
def edit(backstage):
    return lambda product, **fields: backstage.call(
        "PATCH", f"staff/products/{product['id']}/", fields
    )


def watch(page):
    """Returns a list that gains an entry whenever the page is loaded again."""
    loads = []
    page.on("load", loads.append)
    return loads


def test_a_visitor_keeps_size_quantity_and_focus_through_a_whole_sale(visitors, backstage, edit):
    drop = backstage.new_product(sale_starts_at=from_now(days=1))
    first, second = drop["variants"]
    page = visitors.arrive(path_of(drop), viewport=PHONE)
    loads, quantity = watch(page), page.get_by_label("Quantity")
    size(page, 2).check()

    edit(drop, sale_starts_at=from_now(days=3, hours=12))
    expect(page.get_by_role("timer")).to_contain_text("3d ")
    edit(drop, sale_starts_at=from_now())
    quantity.fill("3")

    edit(drop, paused=True)
    shows(page, "The sale is paused")
    expect(button(page, "Buy now")).to_have_count(0)
    edit(drop, paused=False)
    expect(quantity).to_be_focused()

    backstage.call("PATCH", f"staff/variants/{first['id']}/", {"price": 15000})
    backstage.rival_buys(second)
    shows(page, "From $150.00")
    expect(size(page, 2)).to_have_accessible_name("2 $180.00 4 left")
    expect(quantity).to_be_focused()

    edit(drop, status="draft")
    shows(page, "no longer on sale")
    expect(button(page, "Buy now")).to_have_count(0)
    edit(drop, status="published")
    expect(quantity).to_have_value("3")
    expect(size(page, 2)).to_be_checked()

    edit(drop, sale_ends_at=from_now())
    shows(page, "Sale ended")
    expect(button(page, "Buy now")).to_have_count(0)
    assert loads == []


def test_a_countdown_that_ends_asks_the_shop_and_does_not_reload(visitors, backstage):
    page = visitors.arrive("/")
    page.clock.install()
    with page.expect_response(LIVE) as first:
        page.goto(path_of(backstage.new_product(sale_starts_at=from_now(hours=1))))
    first.value.finished()
    loads = watch(page)
    page.evaluate(STUB_POLLS, 503)
    page.evaluate(SET_HIDDEN, True)
    page.clock.fast_forward("01:00:10")
    expect(page.get_by_role("timer")).to_have_text("00:00")
    page.evaluate(SET_HIDDEN, False)
    page.clock.run_for(5_000)
    assert (bool(page.evaluate("polls")), loads) == (True, [])


def test_an_admitted_buyer_gets_the_unit_that_comes_back(buyer, backstage, edit):
    drop = backstage.new_product(admit_per_minute=600)
    buyer.goto(f"{path_of(drop)}?variant={drop['variants'][1]['id']}")
    press(buyer, "Join the queue")
    shows(buyer, "It is your turn")
    assert backstage.call("POST", f"waiting-room/{drop['id']}/", token=backstage.rival)["admitted"]
    orders = [backstage.rival_holds(variant, 5) for variant in drop["variants"]]
    shows(buyer, "Your turn lasts another")
    expect(size(buyer, 1)).to_be_disabled()
    loads = watch(buyer)

    backstage.call("POST", f"orders/{orders[1]['id']}/cancel/", token=backstage.rival)
    shows(buyer, "It is your turn")
    expect(size(buyer, 2)).to_be_checked()
    assert loads == []
    press(buyer, "Add to cart")
    expect(link(buyer, "Cart 1")).to_be_visible()
    backstage.call("POST", f"orders/{orders[0]['id']}/cancel/", token=backstage.rival)


def test_a_waiting_buyers_page_tells_of_their_turn_and_of_the_last_unit_going(
    buyer, backstage, edit
):
    drop = backstage.new_product(admit_per_minute=600, paused=True)
    buyer.goto(path_of(drop))
    press(buyer, "Join the queue")
    buyer.goto(path_of(drop))
    shows(buyer, "You keep your place")
    loads = watch(buyer)
    edit(drop, paused=False)
    shows(buyer, "It is your turn")
    for variant in drop["variants"]:
        backstage.call(
            "POST", f"staff/stock/{variant['id']}/adjustments/", {"delta": -5, "reason": "Lost"}
        )
    shows(buyer, "Nothing is left")
    expect(buyer.get_by_role("timer")).to_have_count(0)
    assert loads == []


def test_going_back_to_a_shared_page_shows_who_has_signed_in_since(visitors, backstage):
    page = visitors.arrive(path_of(backstage.new_product()))
    page.goto("/accounts/signup/")
    sign_up(page)
    page.evaluate("history.go(-2)")
    expect(page.locator("[data-follow]")).to_be_visible()
    expect(button(page, "Sign out")).to_be_visible()


def test_a_customer_without_a_turn_follows_the_shared_copy(buyer, backstage, edit):
    product = backstage.new_product()
    buyer.goto(path_of(product))
    with buyer.expect_response(LIVE) as poll:
        edit(product, paused=True)
    assert poll.value.headers["cache-control"].startswith("public")
    shows(buyer, "The sale is paused")


def test_polls_stop_in_a_hidden_tab_and_slow_down_when_the_shop_is_busy(visitors, backstage):
    page = visitors.arrive("/")
    page.clock.install()
    with page.expect_response(LIVE) as first:
        page.goto(path_of(backstage.new_product()))
    first.value.finished()
    page.evaluate(STUB_POLLS, 503)
    page.evaluate(SET_HIDDEN, True)
    page.clock.run_for(30_000)
    assert page.evaluate("polls") == []

    page.evaluate(SET_HIDDEN, False)
    page.clock.run_for(90_000)
    polls = page.evaluate("polls")
    waits = [later - earlier for earlier, later in pairwise(polls)]
    assert min(waits) >= 10_000
    assert waits[3] > 25_000
    expect(page.get_by_text("may be out of date")).to_be_visible()


@pytest.mark.usefixtures("free_banner")
@pytest.mark.parametrize("where", ["home", "product"])
def test_a_countdown_is_right_on_an_old_copy_with_a_wrong_clock(visitors, backstage, where):
    drop = backstage.new_product(sale_starts_at=from_now(days=3, hours=12))
    address = backstage.url + (f"/?from={drop['id']}" if where == "home" else path_of(drop))

    def a_day_old(route):
        fresh = route.fetch()
        old = re.sub(r'data-now="[^"]+"', f'data-now="{from_now(days=-1)}"', fresh.text())
        route.fulfill(response=fresh, body=old)

    page = visitors.arrive("/")
    page.clock.install(time=datetime.now(UTC) + timedelta(days=2))
    page.route(lambda url: url == address, a_day_old)
    page.goto(address)
    expect(page.get_by_role("timer")).to_contain_text("3d 11:59")


def test_a_countdown_runs_by_itself_and_recovers_from_a_change_of_the_clock(buyer, backstage):
    drop = backstage.new_product(sale_starts_at=from_now(days=3, hours=12))
    buyer.clock.install(time=datetime.now(UTC) + timedelta(days=2))
    buyer.goto(path_of(drop))
    buyer.evaluate(SET_HIDDEN, True)
    expect(buyer.get_by_role("timer")).to_contain_text("3d ")
    buyer.clock.fast_forward("24:00:00")
    expect(buyer.get_by_role("timer")).to_contain_text("2d ")
    buyer.evaluate(SET_HIDDEN, False)
    expect(buyer.get_by_role("timer")).to_contain_text("3d ")


def test_the_first_button_needs_no_token_and_the_size_outlasts_signing_up(visitors, backstage):
    drop = backstage.new_product(admit_per_minute=600)
    page = visitors.arrive(path_of(drop))
    assert page.context.cookies() == []
    size(page, 2).check()
    press(page, "Join the queue")
    link(page, "sign up").click()
    expect(page.get_by_role("heading", name="Sign Up")).to_be_visible()
    sign_up(page)
    expect(size(page, 2)).to_be_checked()


@pytest.mark.parametrize(
    "rules", [{}, {"admit_per_minute": 1, "sale_starts_at": from_now(days=400)}]
)
def test_long_names_and_many_sizes_fit_a_phone(visitors, backstage, rules):
    long = "Donaudampfschifffahrtsgesellschaft" * 3
    sizes = [long, *map(str, range(30))]
    variants = [{"price": 10**9 + n, "stock": 3, "options": {long: s}} for n, s in enumerate(sizes)]
    description = f"<p>{long}</p><pre>{long}</pre>"
    fields = {"title": long, "brand": long, "description": description, "variants": variants}
    product = backstage.call("POST", "staff/products/", fields | rules)
    page = visitors.arrive(path_of(product), viewport=PHONE)
    for width in [360, 320]:
        page.set_viewport_size({**PHONE, "width": width})
        expect(page.locator("html")).to_have_js_property("scrollWidth", width)
