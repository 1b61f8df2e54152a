from django.test import RequestFactory
from playwright.sync_api import expect

from core.errors import Crowded
from core.refusals import refusal_response
from tests.browser.visitors import PHONE, button, press, shows, size


def shed(route):
    """Answer as a shop that has no thread to spare. The console would report a 503."""
    sent = route.request
    request = RequestFactory().post(
        "/cart/line/",
        sent.post_data,
        content_type=sent.headers["content-type"],
        headers={"Host": sent.url.split("/")[2]}
        | {name: sent.headers[name] for name in ("origin", "referer")},
    )
    route.fulfill(body=refusal_response(request, Crowded()).content, content_type="text/html")


def test_a_form_that_was_shed_is_sent_again_as_it_was_filled_in(buyer, backstage, settings):
    settings.ALLOWED_HOSTS = ["127.0.0.1"]
    product = backstage.new_product()
    buyer.goto(f"/products/{product['handle']}/")
    size(buyer, 2).check()
    buyer.route("**/cart/line/", shed, times=1)
    press(buyer, "Add to cart")
    shows(buyer, "What you entered is kept, and will be sent again")
    expect(buyer).to_have_url("/cart/")
    expect(buyer.get_by_label(f"Quantity of {product['title']} (2)")).to_have_value("1")


def test_a_page_that_was_shed_loads_again_unless_it_is_stopped(visitors):
    busy = refusal_response(RequestFactory().get("/cart/"), Crowded()).text
    page = visitors.arrive("/", viewport=PHONE)
    page.clock.install()
    page.clock.pause_at("2099-01-01")
    page.route(
        "**/cart/", lambda route: route.fulfill(body=busy, content_type="text/html"), times=2
    )
    page.goto("/cart/#main")
    with page.expect_navigation():
        page.clock.run_for(10_000)
    button(page, "Stop trying").click()
    page.clock.run_for(10_000)
    shows(page, "Reload this page when you are ready")
    page.reload()
    shows(page, "Your cart is empty")
