from playwright.sync_api import expect

from tests.browser.test_small_phone import CUT_OFF
from tests.browser.visitors import DESKTOP, PHONE, link, press, shows


def follow(page, name):
    """Every page on the way must also fit a phone."""
    with page.expect_navigation():
        link(page, name).first.click()
    fits(page)


def fits(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate(CUT_OFF) == []
    page.set_viewport_size(DESKTOP)


def test_support_changes_an_address_exchanges_a_size_and_refunds_goodwill(merchant, backstage):
    small, large = backstage.new_product()["variants"]
    order = backstage.rival_buys(small)
    merchant.goto(f"/admin/orders/order/{order['id']}/change/")
    fits(merchant)

    follow(merchant, "Change the address")
    merchant.get_by_label("Country").select_option("US")
    press(merchant, "Show this country's fields")
    merchant.get_by_label("Address", exact=True).fill("350 Fifth Avenue")
    merchant.get_by_label("City").fill("New York")
    merchant.get_by_label("State").select_option("NY")
    merchant.get_by_label("ZIP code").fill("10001")
    press(merchant, "Save the address")
    shows(merchant, "and $203.50 was paid")
    fits(merchant)
    merchant.get_by_label("Keep the total at $203.50").check()
    press(merchant, "Save the address")
    expect(merchant.locator("address")).to_contain_text("350 Fifth Avenue")

    merchant.get_by_label("Carrier").fill("UPS")
    merchant.get_by_label("Tracking number").fill("1Z999")
    press(merchant, "Ship")
    expect(link(merchant, "1Z999")).to_be_visible()

    follow(merchant, "Open a return or exchange")
    merchant.get_by_role("spinbutton").fill("1")
    merchant.get_by_label("In return for").select_option(label="Exchange for 2: 5 available")
    press(merchant, "Open the return")
    fits(merchant)
    press(merchant, "Approve and restock")
    follow(merchant, "Goes out as order")
    expect(merchant.locator("address")).to_contain_text("350 Fifth Avenue")
    follow(merchant, f"Exchange for order {order['id']}")
    assert (backstage.stock(small), backstage.stock(large)) == ((5, 0, 0), (4, 0, 1))

    follow(merchant, "Refund an amount")
    merchant.get_by_label("Amount").fill("300")
    merchant.get_by_label("Reason").fill("For the trouble")
    press(merchant, "Refund")
    shows(merchant, "$203.50 is left to refund.")
    fits(merchant)
    merchant.get_by_label("Amount").fill("12.50")
    press(merchant, "Refund")
    shows(merchant, "$12.50 has been refunded.")
    shows(merchant, "Goodwill: “For the trouble”")
    fits(merchant)
    assert backstage.call("GET", f"staff/orders/{order['id']}/")["refunded"] == 1250


def test_back_and_forward_through_cancelling_units_never_end_on_an_error_page(merchant, backstage):
    order = backstage.rival_holds(backstage.new_product()["variants"][0], quantity=3)
    backstage.call("POST", f"orders/{order['id']}/pay/", {"token": "ok"}, token=backstage.rival)
    merchant.goto(f"/admin/orders/order/{order['id']}/cancel-units/")
    merchant.get_by_role("spinbutton").fill("1")
    merchant.get_by_label("Reason").fill("One is enough")
    press(merchant, "Continue")
    merchant.go_back()
    merchant.go_forward()
    expect(merchant.get_by_label("Reason")).to_have_value("One is enough")
    press(merchant, "Continue")
    press(merchant, "Cancel units and refund $198.00")
    merchant.go_back()
    shows(merchant, "Up to 2.")
    assert backstage.call("GET", f"staff/orders/{order['id']}/")["refunded"] == 19800
