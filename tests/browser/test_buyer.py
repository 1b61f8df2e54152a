from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import Error, expect

from tests.browser.visitors import (
    PHONE,
    button,
    buy_now,
    link,
    press,
    review_order,
    shows,
    sign_up,
    size,
)


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


def test_a_buyer_on_a_phone_signs_up_queues_pays_and_returns(visitors, backstage, free_banner):
    drop = backstage.new_product(
        sale_starts_at=from_now(days=1), admit_per_minute=600, limit_per_customer=1
    )
    wanted = drop["variants"][1]
    backstage.call("POST", "staff/coupons/", {"code": "EARLY", "amount_off": 2000, "quantity": 1})

    # An address of its own, because the shop may still keep the last test's home page.
    page = visitors.arrive(f"/?from={drop['id']}", viewport=PHONE)
    link(page, "See the drop").click()
    shows(page, "Coming soon")
    link(page, "Sign in").click()
    link(page, "sign up").click()
    expect(page.get_by_role("heading", name="Sign Up")).to_be_visible()
    sign_up(page)
    expect(page.get_by_role("heading", level=1)).to_have_text(drop["title"])

    press(page, f"Like {drop['title']}")
    expect(button(page, f"Like {drop['title']}")).to_have_attribute("aria-pressed", "true")
    link(page, "Coupons").click()
    page.get_by_label("Coupon code").fill("early")
    press(page, "Claim")
    shows(page, "EARLY is yours: $20.00 off")
    link(page, "Likes").click()
    expect(link(page, drop["title"])).to_contain_text("♥ 1")
    link(page, drop["title"]).click()

    size(page, 2).check()
    press(page, "Join the queue")
    page.reload()
    shows(page, "Your place 1")
    backstage.call("PATCH", f"staff/products/{drop['id']}/", {"sale_starts_at": from_now(days=-1)})
    shows(page, "It is your turn")
    expect(size(page, 2)).to_be_checked()

    press(page, "Buy now")
    review_order(page)
    button(page, "Use EARLY").click()
    page.get_by_label("Test card").select_option("decline")
    press(page, "Place order and pay $181.50")
    shows(page, "Held for you")
    assert backstage.stock(wanted) == (4, 1, 0)

    shows(page, "You can try again")
    press(page, "Pay $181.50")
    shows(page, "Thank you")
    assert backstage.stock(wanted) == (4, 0, 1)

    [order] = backstage.orders_for(drop)
    backstage.call("POST", f"staff/orders/{order['id']}/ship/", {"tracking_number": "TRACK-1"})
    link(page, "Orders").click()
    link(page, f"Order {order['id']}").click()
    shows(page, "Tracking number: TRACK-1")
    page.get_by_label(drop["title"]).fill("1")
    press(page, "Request return")
    shows(page, "Return of $176.00 Requested")
    expect(button(page, "Request return")).to_have_count(0)


def lose_the_answer_to(page, name):
    """The press reaches the shop, but the page stays, as it does between two clicks."""

    def swallow(route):
        assert route.fetch(max_redirects=0).status == 302
        route.fulfill(status=204)

    page.route("**/{checkout,pay}/", swallow, times=1)
    with pytest.raises(Error, match="ERR_ABORTED"), page.expect_navigation():
        button(page, name).click(no_wait_after=True)


def test_a_double_click_or_a_reload_neither_orders_nor_pays_twice(buyer, backstage):
    product = backstage.new_product()
    buy_now(buyer, product)
    review_order(buyer)
    buyer.get_by_label("Test card").select_option("decline")
    lose_the_answer_to(buyer, "Place order")
    [order] = backstage.orders_for(product)
    # With the cart full again, nothing but the form's own key prevents a second order.
    buy_now(buyer.context.new_page(), product)
    buyer.bring_to_front()
    button(buyer, "Place order").dblclick()
    shows(buyer, f"Order {order['id']} Pending")
    buyer.reload()

    lose_the_answer_to(buyer, "Pay $203.50")
    press(buyer, "Pay $203.50")
    buyer.reload()
    shows(buyer, "Thank you")
    [order] = backstage.orders_for(product)
    [payment] = [each for each in order["payments"] if each["status"] != "failed"]
    assert (payment["status"], payment["amount"]) == ("succeeded", 20350)
    assert backstage.stock(product["variants"][0]) == (4, 0, 1)
