"""The storefront's solver against a shop that asks for proof of work."""

from playwright.sync_api import expect

from tests.browser.backstage import Backstage
from tests.browser.visitors import Visitors, button, press, sign_up
from tests.support.migrated import cloned_shop

_OPEN_SHOP = """
from tests.support.candidates import open_raffle
from shop.testing.factories import make_product, make_variant

make_variant(stock=5, product=make_product(handle="queued", admit_per_minute=1))
open_raffle(make_variant(stock=5))
"""


def test_a_buyer_signs_up_joins_and_enters(browser):
    with cloned_shop(SHOP_PROOF_OF_WORK="join,enter,signup") as shop:
        shop.manage("shell", "--command", _OPEN_SHOP)
        visitors = Visitors(browser, Backstage(shop).url)
        page = visitors.arrive("/accounts/signup/")
        sign_up(page)

        page.goto("/products/queued/")
        with page.expect_response("**/queue/*/join/") as joined:
            press(page, "Join the queue")
        assert joined.value.headers["location"].startswith("/queue/")

        page.goto("/raffles/1/")
        with page.expect_navigation():
            page.locator("form.checkout button:not([name=update])").click()
        expect(button(page, "Withdraw my entry")).to_be_visible()
        visitors.leave()
        assert visitors.faults == []
