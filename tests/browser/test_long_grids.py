"""A grid of variants that is too long for one page."""

from playwright.sync_api import expect

from tests.browser.visitors import press, shows


def test_a_size_on_another_page_is_not_added_again(merchant, backstage):
    variants = [{"price": 1000, "stock": 1, "options": {"Size": str(n)}} for n in range(52)]
    product = backstage.call(
        "POST", "staff/products/", {"title": "Laces", "status": "draft", "variants": variants}
    )
    merchant.set_viewport_size({"width": 360, "height": 740})
    merchant.goto(f"/admin/catalog/product/{product['id']}/change/")
    merchant.get_by_role("navigation", name="Pages").get_by_role("link", name="2").click()
    shows(merchant, "These are rows 51 to 52 of 52.")
    merchant.get_by_text("Add sizes or colours").click()
    merchant.locator("[data-values]").first.fill("7, XL")
    expect(merchant.locator(".variant-rows .variant")).to_have_count(3)
    press(merchant, "Save")
    assert len(backstage.call("GET", f"staff/products/{product['id']}/")["variants"]) == 53
