"""At 360 px, staff can read all of what they are about to agree to."""

from playwright.sync_api import expect

from tests.browser.test_merchant import act_on
from tests.browser.visitors import button, link, press, shows

SMALL_PHONE = {"width": 360, "height": 740}

CUT_OFF = """
() => [...document.querySelectorAll("#content :is(.shop-card, label .truncate)")]
  .filter((box) => box.scrollWidth > box.clientWidth)
  .map((box) => box.innerText)
"""

MAKE_STUCK = """
from datetime import timedelta
from django.db.models import F
from payments.models import Payment
Payment.objects.filter(subject={order}).update(created_at=F("created_at") - timedelta(days=1))
"""


def test_orders_and_stock_are_not_cut_off(merchant, backstage):
    variant = backstage.new_product()["variants"][0]
    shipped, paid = backstage.rival_buys(variant), backstage.rival_buys(variant)
    merchant.set_viewport_size(SMALL_PHONE)

    merchant.goto(f"/admin/orders/order/{shipped['id']}/change/")
    merchant.get_by_label("Tracking number").fill("9400111899223197428490123456789012")
    press(merchant, "Ship")
    assert merchant.evaluate(CUT_OFF) == []
    timeline = merchant.get_by_role("heading", name="Timeline").bounding_box()
    assert button(merchant, "Correct the number").bounding_box()["y"] < timeline["y"]

    merchant.goto(f"/admin/orders/order/?q={paid['id']}")
    act_on(merchant, f"Order {paid['id']}", "Cancel and refund")
    expect(button(merchant, "Cancel 1 order")).to_be_visible()
    assert merchant.evaluate(CUT_OFF) == []

    merchant.goto(f"/admin/catalog/variant/{variant['id']}/change/")
    assert merchant.evaluate(CUT_OFF) == []


def test_the_choices_for_a_stuck_payment_are_not_cut_off(merchant, backstage):
    product = backstage.new_product()
    backstage.rival_buys(product["variants"][0], card="lost")
    [order] = backstage.orders_for(product)
    backstage.shop.manage("shell", "--command", MAKE_STUCK.format(order=order["id"]))
    merchant.set_viewport_size(SMALL_PHONE)
    merchant.goto(f"/admin/orders/order/{order['id']}/change/")
    for name in ["Payment of", "Settle by hand"]:
        with merchant.expect_navigation():
            link(merchant, name).click()
    assert merchant.evaluate(CUT_OFF) == []

    merchant.get_by_label("No money was taken").check()
    merchant.get_by_label("Reason").fill("Not in the gateway's dashboard")
    press(merchant, "Confirm for")
    shows(merchant, "this has succeeded, and needs no settling")


def test_shipping_is_confirmed_and_the_list_of_returns_shows_every_item(merchant, backstage):
    terms = backstage.terms_for(*backstage.new_product()["variants"])
    terms["lines"] += backstage.terms_for(*backstage.new_product()["variants"])["lines"]
    order = backstage.call("POST", "orders/", terms, token=backstage.rival)
    backstage.call("POST", f"orders/{order['id']}/pay/", {"token": "ok"}, token=backstage.rival)
    merchant.set_viewport_size(SMALL_PHONE)
    merchant.goto(f"/admin/orders/order/?q={order['id']}")
    act_on(merchant, f"Order {order['id']}", "Ship")
    assert merchant.evaluate(CUT_OFF) == []
    press(merchant, "Ship 1 order")
    shows(merchant, "Shipped: 1.")

    back = {"lines": [{"line": line["id"], "quantity": 1} for line in order["lines"]]}
    backstage.call("POST", f"orders/{order['id']}/returns/", back, token=backstage.rival)
    merchant.goto("/admin/orders/return/")
    cell = merchant.locator("td.field-items").first
    expect(cell.locator("p")).to_have_count(4)
    assert cell.evaluate("cell => cell.scrollHeight - cell.clientHeight") == 0
    assert cell.evaluate("cell => cell.scrollWidth - cell.clientWidth") == 0
