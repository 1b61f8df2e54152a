"""An open queue page, watched through each change. Only a turn may take it to another page."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
import redis
from playwright.sync_api import expect

from tests.browser.visitors import PHONE, button, link, press, shows, sign_up, size

POLLS = "**/queue/position/**"


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


class Watch:
    """The rival has the first turn, and the buyer waits behind."""

    def __init__(self, page, backstage):
        self.page, self.backstage = page, backstage
        self.drop = backstage.new_product(admit_per_minute=1)
        backstage.call("POST", f"waiting-room/{self.drop['id']}/", token=backstage.rival)
        self.change(paused=True)  # So that a slow machine does not use up the buyer's minute.
        page.goto(f"/products/{self.drop['handle']}/")
        size(page, 2).check()
        press(page, "Join the queue")
        page.evaluate("window.neverReloaded = true")

    def change(self, **fields):
        self.backstage.call("PATCH", f"staff/products/{self.drop['id']}/", fields)

    def says(self, text, *, but_not=None):
        shows(self.page, text)
        if but_not:
            expect(self.page.locator("main")).not_to_contain_text(but_not)
        assert self.page.evaluate("window.neverReloaded")

    @contextmanager
    def redis(self):
        """A client, and the start of the names of this room's keys."""
        with redis.from_url(self.backstage.redis_url) as client:
            yield client, f"rushcart:1:room:{self.drop['id']}"


@pytest.fixture
def watch(buyer, backstage):
    return Watch(buyer, backstage)


def test_the_page_follows_a_pause_a_new_time_the_end_and_a_withdrawal(watch):
    watch.says("The sale is paused", but_not="In stock")
    watch.change(paused=False)
    watch.says("Estimated wait: under a minute", but_not="paused")
    watch.change(sale_starts_at=from_now(hours=3))
    watch.says("Opens in 02:59", but_not="In stock")
    watch.says("Estimated wait: 3 hours")
    watch.change(sale_starts_at=None, sale_ends_at=from_now(seconds=-1))
    watch.says("The sale has ended", but_not="Your place")
    watch.change(status="draft")
    watch.says("no longer on sale", but_not="ended")
    watch.change(status="published", sale_ends_at=None, sale_starts_at=from_now(seconds=2))
    watch.change(admit_per_minute=600)
    shows(watch.page, "It is your turn")
    expect(size(watch.page, 2)).to_be_checked()


def test_the_page_follows_the_supply_and_sends_nobody_in_to_nothing(watch, backstage):
    def rival(route, body=None):
        answer = backstage.call("POST", route, body, token=backstage.rival)
        watch.change(paused=False)  # Stands in for the sweep, as this shop has no worker.
        return answer

    watch.change(paused=False)
    order = rival("orders/", backstage.terms_for(*watch.drop["variants"], quantity=5))
    watch.says("All held, may come back", but_not="In stock")
    watch.says("The queue stands still", but_not="Estimated wait")
    rival(f"orders/{order['id']}/pay/", {"token": "ok"})
    watch.says("Nothing is left for those who are waiting", but_not="Estimated wait")
    watch.change(admit_per_minute=600)
    watch.says("If an order is cancelled", but_not="your turn")
    rival(f"orders/{order['id']}/cancel/")
    shows(watch.page, "It is your turn")


def test_the_page_outlasts_503s_a_lost_network_and_an_emptied_redis(watch, visitors):
    page = watch.page
    page.route(POLLS, lambda route: route.fulfill(status=503, body="<p>Busy</p>"))
    watch.says("The shop is not answering")
    page.unroute(POLLS)
    page.context.set_offline(True)
    watch.says("There is no connection", but_not="not answering")
    with watch.redis() as (client, room):
        assert client.delete(*client.keys(f"{room}:*"))
        page.context.set_offline(False)
        watch.says("Your place 1", but_not="There is no connection")
        assert client.zcard(f"{room}:queue") == 1
    visitors.faults[:] = [each for each in visitors.faults if "/queue/position/" not in each]


def test_a_turn_that_was_missed_is_explained_with_a_way_back_in(watch):
    with watch.redis() as (client, room), client.pipeline() as at_once:
        [buyer] = client.zrange(f"{room}:queue", 0, 0)
        at_once.zrem(f"{room}:queue", buyer).zadd(f"{room}:admitted", {buyer: 1}).execute()
    watch.says("its time ran out", but_not="Your place")
    press(watch.page, "Join the queue again")
    shows(watch.page, "Your place 1")
    expect(button(watch.page, "Join the queue again")).to_have_count(0)


@pytest.mark.parametrize("has_scripts", [True, False])
def test_someone_who_signs_up_on_the_way_keeps_the_place_of_their_press(
    visitors, backstage, has_scripts
):
    drop = backstage.new_product(admit_per_minute=1)
    backstage.call("PATCH", f"staff/products/{drop['id']}/", {"paused": True})
    path = f"/products/{drop['handle']}/"
    page = visitors.arrive(path, viewport=PHONE, java_script_enabled=has_scripts)
    press(page, "Join the queue")
    shows(page, "your place counts from now")
    backstage.call("POST", f"waiting-room/{drop['id']}/", token=backstage.rival)
    link(page, "sign up").click()
    expect(page.get_by_role("heading", name="Sign Up")).to_be_visible()
    sign_up(page)
    shows(page, "Your place 1")

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path)
    size(page, 2).check()
    press(page, "queue")
    shows(page, "Your place 1")
    assert any("?shared" in url for url in asked) == has_scripts
    expect(page.locator("html[data-shared]")).to_have_count(int(has_scripts))
    assert page.url.endswith(f"/queue/{drop['id']}/?variant={drop['variants'][1]['id']}")
