"""The queue page as it is sent, and its polls. `tests/browser/test_queue.py` watches it change."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from core.redis import CircuitBreakerRedis
from shop.testing.factories import make_customer
from shop.testing.shopping import pay, place
from storefront.views.queue_polls import poll_url
from tests.support.database import statements
from tests.waiting_room.support import redis_stopped
from waiting_room import tasks
from waiting_room.tickets import Ticket

WAITING = ["waiting", "moves-on"]


class QueuePage:
    def __init__(self, client, drop):
        self.client, self.path = client, f"/queue/{drop.id}/"
        ticket = client.post(f"{self.path}join/", follow=True).context["ticket"]
        self.poll_url = f"/queue/position/{ticket}/"

    def reloaded(self):
        page = self.client.get(self.path)
        assert page.status_code == 200
        return set(re.findall(r'(?<!<template>)<div data-part="([\w-]+)">', page.text))

    def parts(self):
        """What a poll says to show, which must be what a reload shows."""
        parts = set(self.client.get(self.poll_url).json()["parts"])
        assert self.reloaded() == parts
        return parts


@pytest.fixture
def rival(clock, drop):
    return drop.line_up(1)[0]


@pytest.fixture
def page(client, customer, drop, rival):
    client.force_login(customer)
    return QueuePage(client, drop)


def test_a_poll_is_one_call_to_redis_and_is_never_cached(page, client, monkeypatch):
    commands, send = [], CircuitBreakerRedis.execute_command

    def counted(self, *args, **options):
        commands.append(args[0])
        return send(self, *args, **options)

    monkeypatch.setattr(CircuitBreakerRedis, "execute_command", counted)
    with statements() as sql:
        answer = client.get(page.poll_url)
    assert (sql, commands) == ([], ["EVALSHA"])
    assert (answer["Cache-Control"], answer.cookies) == ("private, no-store", {})
    assert answer.json().items() >= {"state": "waiting", "position": 1, "wait_seconds": 60}.items()
    assert client.get(page.poll_url[:-1] + "x/").status_code == 404


def test_a_poll_renews_a_ticket_that_has_no_place_or_is_growing_old(clock, page, customer, drop):
    drop.change(paused=True)
    assert "poll_url" not in page.client.get(page.poll_url).json()
    assert (
        page.client.get(poll_url(Ticket(customer.pk, drop.id))).json()["poll_url"] == page.poll_url
    )
    clock.skip(3601)
    assert page.client.get(page.poll_url).json()["poll_url"] != page.poll_url


def test_the_page_follows_the_sale(page, drop):
    assert page.parts() == {*WAITING, "in-stock", "wait"}
    assert "1\xa0minute" in page.client.get(page.path).text
    drop.change(paused=True)
    assert page.parts() == {*WAITING, "paused"}
    drop.change(paused=False, sale_starts_at=timezone.now() + timedelta(hours=1))
    assert page.parts() == {*WAITING, "upcoming", "draw", "wait"}
    drop.change(sale_starts_at=None, sale_ends_at=timezone.now())
    assert page.parts() == {"ended", "shop"}
    drop.change(status="draft")
    assert page.parts() == {"withdrawn", "shop"}
    page.client.force_login(make_customer())
    assert page.client.get(page.path).status_code == 404


def test_nobody_is_sent_in_to_a_product_that_is_sold_out(clock, page, drop, rival):
    order = place((drop.variant, 10), customer=rival)
    clock.run(1)
    assert page.parts() == {*WAITING, "all-held", "stands-still"}
    pay(order)
    tasks.cache_rooms()
    assert page.parts() == {"sold-out", "restock", "shop"}
    clock.run(60)
    assert page.parts() == {"sold-out", "restock", "shop"}
    assert not page.client.get(page.poll_url).json()["done"]


def test_a_turn_does_not_lead_in_once_everything_is_sold(clock, page, drop, rival):
    clock.run(61)
    pay(place((drop.variant, 10), customer=rival))
    tasks.cache_rooms()
    assert page.parts() == {"sold-out", "shop"}
    assert not page.client.get(page.poll_url).json()["done"]


def test_a_queue_that_has_sold_out_leads_to_the_waitlist_if_there_is_one(page, drop, rival):
    pay(place((drop.variant, 10), customer=rival))
    link = f"/waitlist/{drop.id}/"
    assert link not in page.client.get(page.path).text
    drop.change(waitlist=True)
    assert link in page.client.get(page.path).text


def test_a_turn_leads_to_the_product_but_not_during_a_pause(clock, page, drop):
    clock.run(61)
    drop.change(paused=True)
    assert page.parts() == {"paused", "turn-kept"}
    drop.change(paused=False)
    assert page.client.get(page.poll_url).json()["done"]
    assert page.client.get(f"{page.path}?variant=7").url.endswith("/?variant=7")


def test_a_turn_that_is_over_is_explained_with_a_way_back_in(clock, page, drop, customer):
    clock.run(361)
    assert page.parts() == {"lapsed", "join"}
    page.client.post(f"{page.path}join/")
    pay(drop.order(customer))
    assert page.parts() == {"used", "join"}


def test_a_reload_restores_a_lost_place_or_says_that_it_is_gone(clock, page, empty_redis):
    clock.skip(1)
    empty_redis()
    assert "waiting" in page.reloaded()
    clock.skip(90_000)
    empty_redis()
    assert page.parts() == {"lost", "join"}


def test_someone_who_never_joined_is_sent_to_the_product(page, drop):
    page.client.force_login(make_customer())
    assert page.client.get(page.path).url == f"/products/{drop.product.handle}/"


def test_in_an_outage_polls_get_503_and_pages_still_open(page, drop):
    with redis_stopped():
        answer = page.client.get(page.poll_url)
        assert (answer.status_code, answer["Cache-Control"]) == (503, "private, no-store")
        assert page.reloaded() == {"trouble"}
        assert page.client.get(f"/products/{drop.product.handle}/").status_code == 200
    assert "waiting" in page.parts()
