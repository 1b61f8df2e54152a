"""What only a real browser shows: the headers that it sends, and the answers that it drops."""

from playwright.sync_api import expect

from tests.browser.visitors import (
    PASSWORD,
    button,
    new_email,
    press,
    shows,
    sign_up,
    size,
    type_address,
)


def test_signing_out_works_on_a_guests_link_and_no_request_tells_its_key(visitors, backstage):
    product, email = backstage.new_product(), new_email()
    guest = visitors.arrive(f"/products/{product['handle']}/")
    size(guest, 1).check()
    press(guest, "Buy now")
    guest.get_by_label("Email").fill(email)
    type_address(guest)
    press(guest, "Place order and pay $203.50")
    shows(guest, "Thank you")

    page, referers = visitors.arrive("/accounts/signup/"), []
    sign_up(page)
    page.on("request", lambda request: referers.append(request.headers.get("referer", "")))
    page.goto(backstage.mailed_link(email, "/orders/"))
    press(page, "Sign out")
    shows(page, "You have signed out")
    assert [each for each in referers if "key=" in each] == []


def test_a_second_tap_on_a_new_password_stays_signed_in(visitors):
    page = visitors.arrive("/accounts/signup/")
    sign_up(page)
    page.goto("/accounts/password/change/")
    page.locator("[name=oldpassword]").fill(PASSWORD)
    for name in ["password1", "password2"]:
        page.locator(f"[name={name}]").fill("another passphrase")
    # The first tap reaches the shop, and the browser keeps nothing of its answer.
    before = page.context.cookies()
    page.locator("main form").evaluate(
        "form => fetch('', {method: 'POST', body: new FormData(form), redirect: 'manual'})"
    )
    assert page.context.cookies() != before
    page.context.clear_cookies()
    page.context.add_cookies(before)
    press(page, "Change Password")
    shows(page, "Password successfully changed")
    expect(button(page, "Sign out")).to_be_visible()
