"""Buyers at a network address, over HTTP, so that the shop finds the address as it really would."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.guests import create_guest
from drops.services import serve_waitlists
from orders.models import Order
from orders.services import expire_reservations
from shop.testing.factories import api_client, make_customer
from shop.testing.shopping import post_order
from tests.support.guests import guest_client

HOLD = 600
HOARDER, ELSEWHERE = "203.0.113.7", "198.51.100.20"


class Buyer:
    def __init__(self, address=HOARDER, user=None):
        self.address, self.user = address, user or create_guest()

    @property
    def client(self):
        """With a new token, since a test's clock may have moved on by days."""
        client = (guest_client if self.user.is_guest else api_client)(self.user)
        client.defaults["REMOTE_ADDR"] = self.address
        return client

    def ask(self, *wanted, key=None):
        email = {"email": f"guest{self.user.pk}@example.com"} if self.user.is_guest else {}
        return post_order(self.client, *wanted, key=key, **email)

    def order(self, *wanted):
        answer = self.ask(*wanted)
        assert answer.status_code == 201, answer.text
        return Order.objects.get(pk=answer.json()["id"])

    def join(self, variant):
        return self.client.put(f"/api/v1/waitlist/{variant.pk}/", {})


def unverified(address=HOARDER):
    return Buyer(address, make_customer())


def seconds_held(order):
    return (order.expires_at - order.created_at).total_seconds()


@pytest.fixture
def wait(time_machine):
    """Stops the clock. Each call moves it on, and runs the worker's sweeps."""
    time_machine.move_to(timezone.now(), tick=False)

    def move_on(seconds):
        time_machine.shift(timedelta(seconds=seconds))
        assert expire_reservations().failures == serve_waitlists().failures == []

    return move_on
