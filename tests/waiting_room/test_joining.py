"""Joins that are answered together, and places that count from the press of the button."""

import time
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.test import Client, RequestFactory
from django.utils import timezone

from catalog import demand
from shop.testing.factories import make_customer, make_customers
from storefront.views.joining import answer_joins
from tests.support.database import statements
from waiting_room import stamps
from waiting_room.joining import lot_of

FORM = "application/x-www-form-urlencoded"


def browser_of(customer):
    browser = Client()
    browser.force_login(customer)
    return browser


def press_of(customer, drop, *, origin="http://testserver", waited=0, **form):
    """As the server hands it over, before any middleware."""
    return RequestFactory().post(
        f"/queue/{drop.id}/join/",
        urlencode(form),
        FORM,
        HTTP_ORIGIN=origin,
        HTTP_COOKIE=f"sessionid={browser_of(customer).session.session_key}" if customer else "",
        **{"rushcart.arrived_at": time.monotonic() - waited},
    )


@pytest.fixture
def paused(drop):
    drop.change(paused=True)
    return drop


def test_a_batch_of_joins_is_answered_as_the_view_would_with_two_statements(paused):
    first, *crowd = make_customers(6)
    form = {"scripts": 1, "variant": paused.variant.pk, "utm_source": "mail"}
    alone = browser_of(first).post(f"/queue/{paused.id}/join/", form)
    assert alone.url == f"/queue/{paused.id}/?shared#variant={paused.variant.pk}"
    presses = [press_of(each, paused, **form) for each in crowd]
    with statements() as sql:
        responses = answer_joins(presses)
    assert len([each for each in sql if "catalog_" not in each]) == 2
    assert {(each.url, *each.cookies) for each in responses} == {(alone.url, "queue_ticket")}
    assert paused.positions([first, *crowd]) == [1, 2, 3, 4, 5, 6]
    noted = {(note.kind, note.person) for note in demand.oldest_waiting(100)}
    assert noted == {
        (k, each.pk) for k in ["queued", "named", "arrived"] for each in [first, *crowd]
    }


def test_whoever_a_check_refuses_is_left_to_django_without_a_place(paused, customer, settings):
    def is_left(who=customer, **how):
        left = answer_joins([press_of(who, paused, **how)]) == [None]
        return left and paused.positions([customer]) == [None]

    assert is_left(None)
    assert is_left(origin="http://other.example")
    assert is_left(name_sizes="")
    settings.SHOP_PROOF_OF_WORK = ["join"]
    assert is_left()
    settings.SHOP_PROOF_OF_WORK = []
    paused.change(buyers="verified")
    assert is_left()
    paused.change(buyers="")
    settings.SHOP_RATE_LIMITS = True
    settings.SHOP_REQUEST_RATES = {**settings.SHOP_REQUEST_RATES, "write": 1}
    assert not is_left()
    assert answer_joins([press_of(customer, paused)]) == [None]


def test_the_shared_page_names_nobody_and_leads_on_without_scripts(paused, customer):
    path, browser = f"/queue/{paused.id}/", browser_of(customer)
    assert browser.post(f"{path}join/").url == path
    page = Client().get(f"{path}?shared")
    assert ("public" in page["Cache-Control"], page.cookies) == (True, {})
    assert 'data-poll="/queue/position/TICKET/"' in page.text
    assert f'<noscript><meta http-equiv="refresh" content="0; url={path}">' in page.text
    paused.change(status="draft")
    assert Client().get(f"{path}?shared").url == path


def test_a_place_counts_from_when_the_request_reached_the_shop(paused):
    quick, slow, slowest = make_customers(3)
    answer_joins([press_of(quick, paused)])
    answer_joins([press_of(slow, paused, waited=20), press_of(slowest, paused, waited=40)])
    assert paused.positions([slowest, slow, quick]) == [1, 2, 3]


class SignedOut:
    """Someone who presses Join before they have signed in."""

    def __init__(self, drop):
        self.browser, self.path = Client(), f"/queue/{drop.id}/"
        assert self.press().url == f"/accounts/login/?next={self.path}"

    def press(self):
        return self.browser.post(f"{self.path}join/")

    @property
    def stamp(self):
        return self.browser.cookies["queue_stamp"].value

    def signs_in(self, customer=None, stamp=None):
        self.browser.force_login(customer := customer or make_customer())
        if stamp:
            self.browser.cookies["queue_stamp"] = stamp
        self.browser.get(self.path, follow=True)
        return customer


@pytest.mark.parametrize(("seconds", "place"), [(290, 2), (310, 3)])
def test_signing_in_joins_and_for_a_while_costs_no_place(clock, paused, seconds, place):
    paused.line_up(1)
    clock.skip(1)
    visitor = SignedOut(paused)
    clock.skip(1)
    paused.line_up(1)
    clock.skip(1)
    visitor.press()  # Pressing again keeps the earlier stamp.
    clock.run(seconds)
    assert paused.positions([visitor.signs_in()]) == [place]
    assert visitor.stamp == ""


def test_a_stamp_from_before_the_opening_draws_the_accounts_own_lot(clock, paused):
    paused.change(sale_starts_at=timezone.now() + timedelta(seconds=10))
    early, visitors = paused.line_up(4), [SignedOut(paused) for _ in range(4)]
    clock.run(20)
    [late] = paused.line_up(1)
    drawn = [*early, *(each.signs_in() for each in visitors)]
    drawn.sort(key=lambda each: lot_of(each.pk, paused.id))
    assert paused.positions([*drawn, late]) == [*range(1, 10)]


def test_a_stamp_serves_one_account_and_one_queue(clock, paused):
    visitor = SignedOut(paused)
    stamp = visitor.stamp
    clock.skip(1)
    [other] = paused.line_up(1)
    clock.skip(1)
    first, second = visitor.signs_in(), visitor.signs_in(stamp=stamp)
    assert paused.positions([first, other, second]) == [1, 2, 3]
    assert stamps.read_stamp(stamp, paused.id + 1) is None
    assert paused.positions([visitor.signs_in(stamp=stamp[:-1])]) == [None]


@pytest.mark.parametrize("known_to", ["redis", "postgresql"])
def test_a_stamp_does_not_lead_back_to_the_front_after_a_turn(
    clock, drop, customer, settings, empty_redis, known_to
):
    settings.SHOP_ADMISSION_SECONDS = 30
    drop.change(admit_per_minute=1)
    if known_to == "redis":  # The turn was recorded before the press.
        assert drop.join(customer)["admitted"]
    clock.skip(1)
    visitor = SignedOut(drop)
    clock.skip(1)
    assert drop.join(customer)["admitted"]
    clock.run(40)
    if known_to == "postgresql":
        empty_redis()
    drop.change(paused=True)
    waiting = drop.line_up(2)
    clock.skip(1)
    visitor.signs_in(customer)
    assert drop.positions([*waiting, customer]) == [1, 2, 3]


def test_no_stamp_is_given_without_the_proof_of_work(paused, settings):
    settings.SHOP_PROOF_OF_WORK = ["join"]
    assert "queue_stamp" not in SignedOut(paused).browser.cookies
    assert Client().post(f"{paused.route}stamp/").status_code == 403


def test_an_app_can_have_a_stamp_too(clock, paused, api):
    stamp = Client().post(f"{paused.route}stamp/").json()["stamp"]
    clock.skip(1)
    paused.line_up(1)
    clock.skip(1)
    assert api.post(f"{paused.route}?stamp={stamp}").json()["position"] == 1
    paused.change(status="draft")
    assert Client().post(f"{paused.route}stamp/").status_code == 404
