import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.visitors import (
    PASSWORD,
    PATIENCE_MS,
    button,
    buy_now,
    link,
    new_email,
    press,
    review_order,
    shows,
    size,
    type_address,
)

SMALL_PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def test_a_guest_on_a_phone_pays_in_three_pages_and_later_finds_the_order(visitors, backstage):
    product, email = backstage.new_product(), new_email()
    phone = visitors.arrive(f"/products/{product['handle']}/", **SMALL_PHONE)
    pages = [phone.url]
    phone.on("domcontentloaded", lambda page: pages.append(page.url))
    size(phone, 1).check()
    press(phone, "Buy now")
    phone.get_by_label("Email").fill(email)
    type_address(phone)
    expect(phone.get_by_role("radio", name="Post $5.00")).to_be_checked()
    expect(phone.get_by_role("row", name="Tax $18.50")).to_be_visible()
    expect(phone.locator("html")).to_have_js_property("scrollWidth", 360)
    press(phone, "Place order and pay $203.50")
    shows(phone, "Thank you")
    [order] = backstage.orders_for(product)
    own_page = f"/orders/{order['id']}/"
    assert [urlsplit(url).path for url in pages[1:]] == ["/checkout/", own_page]
    assert [(each["status"], each["amount"]) for each in order["payments"]] == [
        ("succeeded", 20350)
    ]

    laptop = visitors.arrive(backstage.mailed_link(email, "/orders/"))
    shows(laptop, f"Order {order['id']} Paid")
    assert laptop.context.cookies() == []
    with laptop.expect_request("**/accounts/signup/") as leaving:
        link(laptop, "make an account").click()
    # The link's key is in the page's address, so only the origin may be passed on.
    assert urlsplit(leaving.value.all_headers()["referer"])[2:] == ("/", "", "")

    stranger = visitors.arrive("/")
    buy_now(stranger, product)
    stranger.get_by_label("Email").fill(email)
    review_order(stranger)
    stranger.get_by_label("Test card").select_option("decline")
    press(stranger, "Place order")
    stranger.goto(own_page)
    shows(stranger, "Sign in to see this order")
    by_token = {"Authorization": f"Bearer {backstage.rival}"}
    assert stranger.request.get(f"/api/v1{own_page}", headers=by_token).status == 404

    laptop.get_by_label("Email").fill(email)
    laptop.get_by_label("Password").fill(PASSWORD)
    press(laptop, "Sign Up")
    link(laptop, "Orders").click()
    shows(laptop, "None yet")
    assert laptop.request.get(own_page).status == 404
    laptop.goto(backstage.mailed_link(email, "/accounts/confirm-email/"))
    press(laptop, "Confirm")
    link(laptop, "Orders").click()
    link(laptop, f"Order {order['id']}").click()
    shows(laptop, "Thank you")


def test_the_fields_follow_the_country_and_a_coupon_applies_in_place(visitors, backstage):
    backstage.call("POST", "staff/coupons/", {"code": "OPEN", "amount_off": 1000})
    page = visitors.arrive("/")
    buy_now(page, backstage.new_product())
    page.get_by_label("Email").fill(new_email())
    review_order(page)
    page.get_by_label("Country").select_option("US")
    expect(page.get_by_label("ZIP code")).to_have_value("10115")
    expect(page.get_by_label("Full name")).to_have_value("A Buyer")
    expect(button(page, "Place order")).to_have_count(0)
    page.get_by_label("State").select_option("NY")
    expect(button(page, "Place order and pay $185.00")).to_be_visible()
    page.get_by_label("Coupon code").fill("open")
    page.keyboard.press("Enter")
    press(page, "Place order and pay $175.00")
    shows(page, "Thank you")


def test_a_wrong_postcode_is_brought_into_view(visitors, backstage):
    phone = visitors.arrive("/", **SMALL_PHONE)
    buy_now(phone, backstage.new_product())
    phone.get_by_label("Email").fill(new_email())
    type_address(phone)
    phone.get_by_role("textbox", name="Postal code").fill("1")
    press(phone, "Review order")
    expect(phone.get_by_role("textbox", name="Postal code")).to_be_focused()
    expect(phone.get_by_text("Enter a code like")).to_be_in_viewport()


def test_enter_moves_on_and_back_from_the_order_is_no_error(buyer, backstage):
    product = backstage.new_product()
    buy_now(buyer, product)
    review_order(buyer)
    buyer.get_by_label("Address", exact=True).press("Enter")
    expect(buyer.get_by_label("Flat or building")).to_be_focused()
    buyer.get_by_label("Test card").select_option("decline")
    assert backstage.orders_for(product) == []
    press(buyer, "Place order")
    buyer.go_back()
    shows(buyer, "is held for you, and not paid yet")


def test_without_javascript_a_guest_buys_and_goes_back(visitors, backstage):
    page = visitors.arrive("/", java_script_enabled=False, **SMALL_PHONE)
    buy_now(page, backstage.new_product())
    page.get_by_label("Email").fill(new_email())
    type_address(page)
    press(page, "Review order")
    expect(page.get_by_role("row", name="Total $203.50")).to_be_in_viewport()
    press(page, "Place order and pay $203.50")
    shows(page, "Thank you")
    page.go_back()
    shows(page, "Your cart is empty")


def test_a_double_tap_adds_once_and_going_back_adds_again(visitors, backstage):
    page = visitors.arrive(f"/products/{backstage.new_product()['handle']}/")
    for expected in ["2", "4"]:
        size(page, 1).check()
        page.get_by_label("Quantity", exact=True).fill("2")
        button(page, "Add to cart").dblclick(delay=15, no_wait_after=True)
        expect(page.get_by_label("Quantity of")).to_have_value(expected)
        page.go_back()


def test_an_empty_field_in_a_folded_address_is_brought_into_view(buyer, backstage):
    buy_now(buyer, backstage.new_product())
    review_order(buyer)
    buyer.reload()
    buyer.get_by_text("Change", exact=True).click()
    buyer.get_by_label("City").fill("")
    buyer.get_by_text("Change", exact=True).click()
    button(buyer, "Place order").click()
    expect(buyer.get_by_label("City")).to_be_focused()


def test_the_call_to_correct_fields_goes_with_the_last_mark(visitors, backstage):
    page = visitors.arrive("/")
    buy_now(page, backstage.new_product())
    page.get_by_label("Email").fill("kim@example")
    review_order(page)
    press(page, "Place order")
    shows(page, "Correct the marked fields")
    page.get_by_label("Email").fill(new_email())
    expect(page.get_by_text("Correct the marked fields")).to_have_count(0)


def test_what_does_not_change_the_total_outlives_leaving_by_a_link(visitors, backstage):
    page = visitors.arrive("/")
    buy_now(page, backstage.new_product())
    review_order(page)
    typed = {"Email": new_email(), "Full name": "A Friend", "Delivery note": "Ring twice"}
    for label, text in typed.items():
        page.get_by_label(label).fill(text)
    page.get_by_role("navigation").get_by_role("link", name="Cart").click()
    shows(page, "Your cart")
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while "Ring twice" not in page.request.get("/checkout/").text():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)
    press(page, "Check out")
    assert {label: page.get_by_label(label).input_value() for label in typed} == typed


def test_a_buyer_confirms_a_doubted_postal_code_and_the_total_follows(visitors, backstage):
    product = backstage.new_product()
    phone = visitors.arrive("/", **SMALL_PHONE)
    buy_now(phone, product)
    phone.get_by_label("Email").fill(new_email())
    type_address(phone)
    expect(button(phone, "Place order")).to_be_visible()
    phone.get_by_label("Postal code", exact=True).fill("1011")
    press(phone, "Review order")
    shows(phone, "Enter a code like")
    phone.get_by_label("Postal code", exact=True).fill("101")
    expect(phone.get_by_label("I have checked the postal code")).to_have_count(0)
    press(phone, "Review order")
    phone.get_by_label("I have checked the postal code").check()
    press(phone, "Place order and pay")
    shows(phone, "Thank you")
