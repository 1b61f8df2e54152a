"""The `visitors` fixture fails any test on whose pages the content policy blocks something."""

from playwright.sync_api import expect

from tests.browser.visitors import press, shows

LINKS = """() => [...new Set([...document.querySelectorAll("a[href^='/admin/']")]
  .map((link) => link.pathname))]"""

COPY = """html => navigator.clipboard.write(
  [new ClipboardItem({ "text/html": new Blob([html], { type: "text/html" }) })])"""


def test_control_an_injected_script_is_blocked_and_noticed(merchant, visitors):
    inject = "document.body.insertAdjacentHTML('beforeend', '<p id=x onclick=window.ran=1>x')"
    with merchant.context.expect_event("console"):
        merchant.evaluate(inject)
        merchant.locator("#x").dispatch_event("click")
    assert merchant.evaluate("window.ran") is None
    assert visitors.faults
    assert all("Content Security Policy" in fault for fault in visitors.faults)
    visitors.faults.clear()


def test_every_list_and_empty_form_in_the_menu_works_under_the_policy(merchant):
    menu = merchant.evaluate(LINKS)
    assert len(menu) > 15
    for path in menu:
        assert merchant.goto(path).ok
        if f"{path}add/" in merchant.evaluate(LINKS):
            assert merchant.goto(f"{path}add/").ok
        expect(merchant.locator("html")).not_to_have_attribute("x-cloak", "")


def test_the_editor_takes_a_paste_and_a_related_record_is_added_in_a_popup(merchant):
    merchant.goto("/admin/catalog/product/add/")
    editor = merchant.locator("trix-editor")
    editor.click()
    merchant.context.grant_permissions(["clipboard-read", "clipboard-write"])
    merchant.evaluate(COPY, "<p x-init='window.ran=1'>Soft <b>wool</b></p>")
    editor.press("Control+V")
    text = merchant.locator("textarea[name=description]")
    expect(text).to_have_value("<p>Soft <strong>wool</strong></p>")
    assert merchant.evaluate("window.ran") is None

    merchant.locator("summary", has_text="Handle, brand and tags").click()
    with merchant.expect_popup() as opened:
        merchant.locator("#add_id_brand").dispatch_event("click")
    opened.value.get_by_label("Name").fill("Popup Mills")
    opened.value.get_by_role("button", name="Save").click()
    expect(merchant.locator("#id_brand")).to_contain_text("Popup Mills")


def test_a_second_product_of_one_title_is_saved(merchant):
    for _ in range(2):
        merchant.goto("/admin/catalog/product/add/")
        merchant.get_by_label("Title").press_sequentially("Hoodie")
        merchant.locator("[name=variants-0-price]").fill("5")
        merchant.get_by_label("Status").select_option("draft")
        press(merchant, "Save and continue editing")
        shows(merchant, "was added")
