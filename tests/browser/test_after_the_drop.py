from playwright.sync_api import expect

from tests.browser.test_every_page import fits_both_screens
from tests.browser.visitors import button, buy_now, link, press, review_order, shows


def test_a_pre_order_is_delayed_redirected_shipped_and_exchanged(buyer, merchant, backstage):
    drop = backstage.new_product(ships_on="2040-03-01")
    buy_now(buyer, drop)
    shows(buyer, "expected to ship on 1 March 2040")
    review_order(buyer)
    press(buyer, "Place order")

    merchant.goto(f"/admin/catalog/product/{drop['id']}/change/")
    merchant.locator("summary", has_text="Pre-order").click()
    link(merchant, "Move their ship date").click()
    merchant.get_by_label("Ships on").fill("2040-05-01")
    press(merchant, "Move the ship date")
    shows(merchant, "1 order waits for 1 May 2040.")
    fits_both_screens(merchant)

    link(buyer, "Change the address").click()
    buyer.get_by_label("Address", exact=True).fill("2 Low Street")
    press(buyer, "Save address")
    shows(buyer, "2 Low Street")
    shows(buyer, "expected to ship on 1 May 2040")

    [order] = backstage.orders_for(drop)
    parcel = {"carrier": "DHL", "tracking_number": "JJD1"}
    backstage.call("POST", f"staff/orders/{order['id']}/ship/", parcel)
    buyer.reload()
    expect(link(buyer, "Track this parcel")).to_be_visible()
    expect(button(buyer, "Show the refund")).to_be_hidden()
    buyer.get_by_label(drop["title"]).fill("1")
    shows(buyer, "If it is approved, you get back $198.00.")
    fits_both_screens(buyer)
    buyer.get_by_label("Return or exchange").select_option(label="Exchange for 2")
    shows(buyer, "No money is refunded.")
    press(buyer, "Request return")
    shows(buyer, "exchange for 2")
    fits_both_screens(buyer)
