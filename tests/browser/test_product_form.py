from playwright.sync_api import expect

from tests.browser.test_every_page import fits_both_screens
from tests.browser.visitors import press, shows

KEEP_EDITING = "Save and continue editing"


def stored(backstage, page):
    return backstage.call("GET", f"staff/products/{page.url.split('/')[-3]}/")


def test_sizes_are_typed_once_and_the_draft_is_previewed(merchant, backstage):
    merchant.goto("/admin/catalog/product/add/")
    merchant.get_by_label("Title").press_sequentially("Grid Tee")
    merchant.get_by_label("Status").select_option("draft")
    merchant.locator("trix-editor").press_sequentially("Heavy cotton.\n\nCut wide.")
    merchant.get_by_label("Size: values").press_sequentially("XS, S, M, L, XL, m, XXL")
    merchant.get_by_label("Price in USD").fill("39.50")
    merchant.locator("[name=variants-1-opening_stock]").fill("3")
    merchant.get_by_label("Stock of each").fill("20")
    merchant.locator(".variant summary").first.click()
    merchant.get_by_role("button", name="Remove this variant").click()
    press(merchant, KEEP_EDITING)
    shows(merchant, "was added")
    product = stored(backstage, merchant)
    assert product["description"].split("\r\n") == ["<p>Heavy cotton.</p>", "<p>Cut wide.</p>"]
    assert [each["price"] for each in product["variants"]] == [3950] * 5
    assert [backstage.stock(each)[0] for each in product["variants"]] == [3, 20, 20, 20, 20]
    fits_both_screens(merchant)

    merchant.get_by_text("Add sizes or colours").click()
    merchant.get_by_label("Size: values").fill("s, 3XL")
    shows(merchant, "in the grid already")
    expect(merchant.locator(".variant")).to_have_count(6)
    press(merchant, "Save and preview")
    shows(merchant, "3XL")
    merchant.get_by_role("radio").first.check()
    merchant.get_by_role("button", name="Add to cart").click()
    expect(merchant.locator("#preview-notice")).to_be_focused()


def test_the_editor_rewrites_only_what_is_edited_and_loses_nothing(merchant, backstage):
    plain = "<p>One <b>two</b></p>\n\n<p>Three</p><h2>Care</h2><h3>Wash</h3><ul><li>Cold</li></ul>"
    table = "<p>Sizes</p><table><tr><td>Chest</td></tr></table>"
    for html, shown in [(table, "textarea[name=description]"), (plain, "trix-editor")]:
        product = backstage.new_product(description=html)
        merchant.goto(f"/admin/catalog/product/{product['id']}/change/")
        merchant.get_by_role("button", name="Edit as HTML").click(click_count=2)
        merchant.locator(shown).click()
        press(merchant, KEEP_EDITING)
        shows(merchant, "was changed")
        assert stored(backstage, merchant)["description"] == html
    merchant.locator("trix-editor").press("Control+End")
    merchant.keyboard.type("!")
    expect(merchant.locator("textarea[name=description]")).to_have_value(
        "<p>One <strong>two</strong></p>\n<p>Three</p>\n<h2>Care</h2>\n<h3>Wash</h3>\n"
        "<ul><li>Cold!</li></ul>"
    )
