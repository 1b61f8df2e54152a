"""A customer is given the page that everyone gets, and their browser completes it."""

from playwright.sync_api import expect

from tests.browser.visitors import PHONE, button, link, press, shows, sign_up, size

SHOWN_AGAIN = "document.dispatchEvent(new Event('visibilitychange'))"


def open_shared(page, path):
    page.goto(path)
    expect(page.locator("html[data-shared]")).to_have_count(1)


def test_a_customer_never_sees_sign_in_and_finds_their_like_cart_and_way_out(visitors, backstage):
    path = f"/products/{backstage.new_product()['handle']}/"
    page = visitors.arrive("/accounts/signup/", viewport=PHONE)
    sign_up(page)
    held = []
    page.route("**/live/own/**", lambda route: held.append(route), times=1)
    open_shared(page, path)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    for waiting in [link(page, "Sign in"), button(page, "Buy now"), button(page, "Like")]:
        expect(waiting).to_have_count(0)
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    press(page, "Like")
    expect(page.locator("html[data-has-session]")).to_have_count(1)
    size(page, 1).check()
    press(page, "Add to cart")

    open_shared(page, path)
    expect(link(page, "Cart 1")).to_be_visible()
    expect(button(page, "Like").first).to_have_text("♥ 1")
    expect(link(page, "Sign in")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    left_open = page.context.new_page()
    open_shared(left_open, "/")
    expect(button(left_open, "Sign out")).to_be_visible()
    press(page, "Sign out")
    left_open.evaluate(SHOWN_AGAIN)
    page.go_back()
    for tab in [page, left_open]:
        expect(link(tab, "Sign in")).to_be_visible()
        expect(button(tab, "Sign out")).to_have_count(0)


def test_a_turn_shows_on_a_shared_copy_and_back_after_signing_in_is_right(visitors, backstage):
    path = f"/products/{backstage.new_product(admit_per_minute=600)['handle']}/"
    page = visitors.arrive(path)
    shows(page, "You need an account to buy")
    page.goto("/accounts/signup/")
    sign_up(page)
    page.go_back()
    page.go_back()
    expect(button(page, "Sign out")).to_be_visible()
    expect(page.get_by_text("You need an account to buy")).to_have_count(0)
    press(page, "Join the queue")
    shows(page, "It is your turn")

    page.context.clear_cookies(name="has_turn")  # As on their second device.
    open_shared(page, path)
    shows(page, "It is your turn")
    expect(button(page, "Buy now")).to_be_visible()
