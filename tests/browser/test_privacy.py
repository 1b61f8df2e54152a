import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_every_page import fits_both_screens
from tests.browser.visitors import PASSWORD, button, link, new_email, press, shows
from tests.support.two_step import code_from


def test_a_customer_downloads_their_data_and_erases_their_account(buyer):
    link(buyer, "Your data").click()
    with buyer.expect_download() as download:
        button(buyer, "Download my data").click()
    assert "@" in json.loads(Path(download.value.path()).read_text())["account"]["email"]
    buyer.get_by_label("cannot be undone").check()
    fits_both_screens(buyer)
    press(buyer, "Erase my account")
    shows(buyer, "have been erased")
    expect(link(buyer, "Sign in")).to_be_visible()


def test_staff_erase_a_customer(buyer, merchant):
    email = buyer.locator("footer a").first.inner_text()
    merchant.goto(f"/admin/accounts/user/?q={email}")
    link(merchant, email).click()
    link(merchant, "Delete").click()
    expect(button(merchant, "Delete and erase")).to_be_visible()
    fits_both_screens(merchant)
    link(merchant, "Personal data").click()
    merchant.get_by_label("E-mail address").fill(email)
    press(merchant, "Look up")
    merchant.get_by_label("cannot be undone").check()
    fits_both_screens(merchant)
    press(merchant, "Erase their data")
    shows(merchant, "has been erased")


def test_staff_set_up_two_step_sign_in_and_use_it(visitors, backstage):
    email = new_email()
    owner = f"create_administrator(email={email!r}, password={PASSWORD!r})"
    backstage.shop.manage("shell", "--command", f"from accounts.services import *; {owner}")

    def give_password():
        page = visitors.arrive("/admin/")
        page.get_by_label("Email").fill(email)
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Log in")
        return page

    page = give_password()
    page.goto("/accounts/2fa/")
    fits_both_screens(page)
    link(page, "Set up an authenticator app").click()
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Confirm")
    secret = page.get_by_label("copy this key").input_value()
    fits_both_screens(page)
    page.set_viewport_size({"width": 360, "height": 500})
    expect(page.get_by_label("Authenticator code")).to_have_attribute("inputmode", "numeric")
    page.get_by_label("Authenticator code").fill("0")
    press(page, "Turn on two-step sign-in")
    expect(page.get_by_text("Incorrect code")).to_be_in_viewport()
    page.get_by_label("Authenticator code").fill(code_from(secret))
    press(page, "Turn on two-step sign-in")
    recovery_code = page.get_by_label("Unused codes").input_value().split()[0]
    fits_both_screens(page)
    page = give_password()
    expect(page.get_by_label("Code")).to_have_attribute("inputmode", "numeric")
    page.get_by_label("Code").fill(recovery_code)
    fits_both_screens(page)
    press(page, "Sign In")
    expect(page.get_by_role("heading", name="Paid orders")).to_be_visible()
