import pytest

from tests.browser.visitors import link, press, shows


@pytest.fixture
def questions(merchant, backstage):
    """What the browser asks the merchant, who is on a product's form and always leaves."""
    asked = []
    merchant.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    merchant.goto(f"/admin/catalog/product/{backstage.new_product()['id']}/change/")
    return asked


def leave(page):
    with page.expect_navigation():
        link(page, "Duplicate").click()


def test_leaving_asks_first_only_while_an_edit_is_unsaved(merchant, questions):
    form = merchant.url
    merchant.locator("trix-editor").click()
    leave(merchant)
    merchant.goto(form)
    merchant.locator("trix-editor").press_sequentially("Saved.")
    press(merchant, "Save and continue editing")
    leave(merchant)
    assert questions == []
    merchant.goto(form)
    merchant.locator("trix-editor").press_sequentially("Not saved.")
    leave(merchant)
    assert questions == ["beforeunload"]


def test_a_form_that_was_refused_is_still_unsaved(merchant, questions):
    merchant.get_by_label("Title").fill("")
    press(merchant, "Save and continue editing")
    shows(merchant, "This field is required")
    leave(merchant)
    assert questions == ["beforeunload"]
