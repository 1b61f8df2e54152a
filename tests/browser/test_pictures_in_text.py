import re

from playwright.sync_api import expect

from tests.browser.visitors import press, shows
from tests.support.pictures import picture_file

SOURCE = "textarea[name=description]"


def choose(page, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add a picture", exact=True).click()
    chooser.value.set_files({"name": "look.jpg", "mimeType": "image/jpeg", "buffer": content})


def test_a_picture_is_uploaded_described_kept_over_an_edit_and_shown(merchant, backstage):
    product = backstage.new_product(description="<p>Before</p>")
    merchant.goto(f"/admin/catalog/product/{product['id']}/change/")
    editor = merchant.locator("trix-editor")
    editor.press("Control+End")
    choose(merchant, picture_file(size=(900, 600)).read())
    press(merchant, "Save and continue editing")  # It waits for the upload.
    shows(merchant, "was changed")

    editor.press("Control+Home")  # Trix opens a caption only once it has the focus.
    editor.locator("figcaption").click()
    editor.locator("textarea").first.fill('Worn "loose"')
    merchant.get_by_label("Title").click()
    written = r'<p>Before<img src="/uploads/\w+-900x600.jpg" alt="Worn &quot;loose&quot;"></p>'
    expect(merchant.locator(SOURCE)).to_have_value(re.compile(f"^{written}$"))
    press(merchant, "Save and continue editing")
    editor.press("Control+Home")
    merchant.keyboard.type("Just ")
    expect(merchant.locator(SOURCE)).to_have_value(re.compile(written.replace("B", "Just B")))
    press(merchant, "Save and continue editing")

    merchant.goto(f"/products/{product['handle']}/")
    picture = merchant.get_by_alt_text('Worn "loose"')
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("complete", True)
    assert picture.evaluate("picture => picture.naturalWidth && picture.currentSrc")[-5:] == ".webp"


def test_a_text_with_a_table_takes_a_picture_too(merchant, backstage):
    product = backstage.new_product(description="<table><tr><td>Chest</td></tr></table>")
    merchant.goto(f"/admin/catalog/product/{product['id']}/change/")
    merchant.locator(SOURCE).press("Control+End")
    choose(merchant, picture_file().read())
    expect(merchant.locator(SOURCE)).to_have_value(re.compile('</table><img src="/uploads/'))
    press(merchant, "Save and continue editing")
