import pytest
from playwright.sync_api import expect

from tests.browser.visitors import DESKTOP, PASSWORD, PHONE, button, link, new_email, press, shows


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_buyer_taps_sign_up_twice_and_changes_address(visitors, viewport):
    page, old, new = (
        visitors.arrive("/accounts/signup/", viewport=viewport),
        new_email(),
        new_email(),
    )
    page.get_by_label("Email").fill(old)
    page.get_by_label("Password").fill(PASSWORD)
    # From inside the page, as Playwright would wait for the first tap's answer.
    button(page, "Sign Up").evaluate("it => { it.click(); setTimeout(() => it.click(), 100); }")
    expect(button(page, "Sign out")).to_be_visible()

    page.goto("/accounts/email/")
    page.get_by_label("Change to").fill(new)
    press(page, "Change Email")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Confirm")
    shows(page, f"Confirmation email sent to {new}")
    expect(page.get_by_label("Current email")).to_have_value(old)
    expect(page.get_by_label("Changing to")).to_have_value(new)
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    press(page, "Cancel Change")
    expect(page.get_by_label("Changing to")).to_have_count(0)
    expect(page.get_by_label("Current email")).to_have_value(old)


def test_a_typed_address_leads_on_to_a_code_and_back_works_after_a_wrong_one(visitors):
    page, email = visitors.arrive("/accounts/login/?next=/likes/", viewport=PHONE), new_email()
    page.get_by_label("Email").fill(email)
    link(page, "Send me a sign-in code").click()
    page.wait_for_url("**/code/*")
    expect(page.get_by_label("Email")).to_have_value(email)
    press(page, "Request Code")
    page.get_by_label("Code").fill("AAAA-AAAA")
    press(page, "Sign In")
    shows(page, "Incorrect code")
    expect(page.get_by_label("Code")).to_have_value("AAAA-AAAA")
    with page.expect_navigation():
        link(page, "Other sign-in options").click()
    page.go_back()
    for _ in range(3):  # As many as the code has tries.
        page.reload()
    shows(page, f"We have written to {email}")
    expect(page.locator("main [name=next]")).to_have_value("/likes/")
