import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.browser.visitors import button, link, press, shows


def open_from_menu(page, title):
    with page.expect_navigation():
        page.locator("#nav-sidebar").get_by_role("link", name=re.compile(rf"{title}\s*$")).click()


def save(page):
    press(page, re.compile(r"^\s*Save\s*$"))


def act_on(page, title, action):
    page.get_by_role("row", name=title).get_by_role("checkbox").check()
    page.locator("select[name=action]").select_option(label=action)
    press(page, "Run")


def test_a_merchant_schedules_a_drop_in_the_shops_time(merchant, visitors, backstage):
    year = datetime.now(UTC).year + 1
    merchant.goto("/admin/catalog/product/add/")
    merchant.get_by_label("Title").press_sequentially("Ice Parka")
    merchant.locator("summary", has_text="Sale times and limits").click()
    merchant.locator("[name=sale_starts_at_0]").fill(f"{year}-07-01")
    merchant.locator("[name=sale_starts_at_1]").fill("10:00")
    merchant.get_by_label("Limit per customer").fill("2")
    merchant.get_by_label("Admit per minute").fill("120")
    merchant.locator("[name=variants-0-price]").fill("249.50")
    merchant.locator("[name=variants-0-opening_stock]").fill("30")
    save(merchant)
    expect(merchant.get_by_role("row", name="Ice Parka")).to_contain_text("Upcoming")

    [stored] = backstage.call("GET", "products/?handle=ice-parka")["results"]
    assert datetime.fromisoformat(stored["sale_starts_at"]) == datetime(year, 7, 1, 8, tzinfo=UTC)
    assert backstage.stock(stored["variants"][0]) == (30, 0, 0)
    onlooker = visitors.arrive("/products/ice-parka/")
    for text in ["$249.50", "1 July, 10:00 CEST", "Limited to 2", "Join the queue"]:
        shows(onlooker, text)


def test_a_merchant_pauses_adjusts_ships_and_approves_a_return(merchant, visitors, backstage):
    product = backstage.new_product()
    variant, name = product["variants"][0], f"{product['title']} (1)"
    order = backstage.rival_buys(variant)
    # The dashboard was open before the product existed, and is not reloaded.
    figures = merchant.get_by_role("row", name=name).locator(".number")
    expect(figures).to_have_text(["4", "0", "1"])

    open_from_menu(merchant, "Products")
    act_on(merchant, product["title"], "Pause the sale")
    onlooker = visitors.arrive(f"/products/{product['handle']}/")
    shows(onlooker, "The sale is paused")
    expect(button(onlooker, "Buy now")).to_have_count(0)
    act_on(merchant, product["title"], "Resume the sale")
    onlooker.reload()
    expect(button(onlooker, "Buy now")).to_be_visible()

    open_from_menu(merchant, "Stock")
    link(merchant, name).click()
    for change, said in [("-5", "Cannot take away 5"), ("-1", "was changed successfully")]:
        merchant.get_by_label("Change").fill(change)
        merchant.get_by_label("Reason").fill("Water damage")
        save(merchant)
        shows(merchant, said)
    assert backstage.stock(variant) == (3, 0, 1)

    open_from_menu(merchant, "Orders")
    merchant.get_by_role("link", name=f"Order {order['id']}", exact=True).click()
    press(merchant, "Start packing")
    merchant.get_by_label("Tracking number").fill("TRACK-2")
    press(merchant, "Ship")
    shows(merchant, "Shipped. Tracking number: TRACK-2")

    lines = {"lines": [{"line": order["lines"][0]["id"], "quantity": 1}]}
    backstage.call("POST", f"orders/{order['id']}/returns/", lines, token=backstage.rival)
    merchant.reload()
    press(merchant, "Approve and restock")
    shows(merchant, "Approved: 1.")
    [order] = backstage.orders_for(product)
    assert (order["status"], order["refunded"]) == ("shipped", 19800)
    assert backstage.stock(variant) == (4, 0, 0)


def test_the_open_dashboard_keeps_the_focus_and_says_when_it_cannot_update(
    merchant, visitors, backstage
):
    product = backstage.new_product()
    name = f"{product['title']} (2)"
    link(merchant, f"{product['title']} (1)").press("Tab")
    expect(link(merchant, name)).to_be_focused()
    backstage.new_product()  # Its rows move the focused one.
    backstage.rival_buys(product["variants"][1])
    figures = merchant.get_by_role("row", name=name).locator(".number")
    expect(figures).to_have_text(["4", "0", "1"])
    expect(link(merchant, name)).to_be_focused()

    def notice_is(*texts):
        merchant.locator("body").dispatch_event("visibilitychange")  # Skips the pause.
        expect(merchant.get_by_role("alert").locator("p:visible")).to_have_text(list(texts))

    assert visitors.faults == []
    for fail in [lambda route: route.abort(), lambda route: route.fulfill(status=503, body="Busy")]:
        merchant.route("**/admin/", fail)
        notice_is(re.compile("not updating, because the shop does not answer"))
        merchant.unroute("**/admin/")
        notice_is()
    visitors.faults[:] = [fault for fault in visitors.faults if "Failed to load" not in fault]
    expect(link(merchant, name)).to_be_focused()

    merchant.context.clear_cookies()
    notice_is(re.compile("not updating, because you are signed out"))
    link(merchant, "Sign in again").click()
    expect(button(merchant, "Log in")).to_be_visible()


def test_going_back_and_saving_again_does_not_repeat_a_delivery(merchant, backstage):
    variant = backstage.new_product()["variants"][0]
    merchant.goto(f"/admin/catalog/variant/{variant['id']}/change/")
    merchant.get_by_label("Change").fill("20")
    merchant.get_by_label("Reason").fill("Delivery")
    save(merchant)
    merchant.go_back()
    expect(merchant.get_by_label("Reason")).to_have_value("Delivery")  # The browser refills it.
    save(merchant)
    assert backstage.stock(variant) == (25, 0, 0)


def test_an_order_is_shipped_without_javascript(merchant, visitors, backstage):
    order = backstage.rival_buys(backstage.new_product()["variants"][0])
    page = visitors.arrive(
        f"/admin/orders/order/{order['id']}/change/",
        java_script_enabled=False,
        storage_state=merchant.context.storage_state(),
    )
    press(page, "Ship")
    expect(page.get_by_text("Shipped: 1.")).to_be_visible()
