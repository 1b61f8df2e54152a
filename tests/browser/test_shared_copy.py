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


def test_an_open_queue_page_does_not_pass_its_place_to_the_next_account(buyer, backstage):
    product = backstage.new_product(admit_per_minute=1)
    backstage.call("PATCH", f"staff/products/{product['id']}/", {"paused": True})
    buyer.goto(f"/products/{product['handle']}/")
    size(buyer, 2).check()
    press(buyer, "Join the queue")
    shows(buyer, "Your place 1")
    expect(button(buyer, "Sign out")).to_be_visible()

    other_tab = buyer.context.new_page()
    other_tab.goto("/")
    press(other_tab, "Sign out")
    other_tab.goto("/accounts/signup/")
    sign_up(other_tab)
    buyer.evaluate(SHOWN_AGAIN)
    expect(button(buyer, "Join the queue")).to_be_visible()


def test_a_personal_call_that_keeps_failing_leaves_a_way_to_buy_and_to_ones_own_page(
    visitors, buyer, backstage
):
    buyer.route("**/live/own/**", lambda route: route.fulfill(status=503))
    open_shared(buyer, f"/products/{backstage.new_product()['handle']}/")
    expect(button(buyer, "Buy now")).to_be_visible()
    link(buyer, "See your own page").click()
    expect(button(buyer, "Sign out")).to_be_visible()
    expect(link(buyer, "See your own page")).to_have_count(0)
    visitors.faults[:] = [each for each in visitors.faults if "/live/own/" not in each]
