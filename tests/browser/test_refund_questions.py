from tests.browser.test_after_the_sale import fits
from tests.browser.visitors import press, shows


def test_support_says_that_a_refund_at_the_gateway_was_for_a_return(merchant, backstage):
    variant, _ = backstage.new_product()["variants"]
    order = backstage.rival_buys(variant)
    route = f"staff/orders/{order['id']}/"
    backstage.call("POST", f"{route}ship/", {})
    lines = [{"line": order["lines"][0]["id"], "quantity": 1}]
    backstage.call("POST", f"{route}returns/", {"lines": lines})
    backstage.shop.manage("sandbox", "refund", str(order["id"]), "--amount", "198.00")

    merchant.goto(f"/admin/orders/order/{order['id']}/change/")
    fits(merchant)
    merchant.get_by_label("Was that for this?").select_option("true")
    press(merchant, "Approve and restock")
    shows(merchant, "Counted $198.00 that was refunded at the gateway")
    assert (backstage.call("GET", route)["refunded"], backstage.stock(variant)) == (
        19800,
        (5, 0, 0),
    )
