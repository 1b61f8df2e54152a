"""One endpoint's trouble is its own."""

from contextlib import ExitStack

import pytest
from django.db import transaction

from core import tasks
from core.models import Delivery, WebhookEndpoint
from core.outbox import publish
from core.outbox.dispatching import dispatch_events
from shop.testing.racing import in_background
from tests.core.test_outbox import Receiver
from tests.support.racing import wait_until


@pytest.fixture
def new_receiver(settings):
    settings.SHOP_WEBHOOKS_ALLOW_PRIVATE = True

    def start():
        receiver = running.enter_context(Receiver())
        receiver.endpoint = WebhookEndpoint.objects.create(
            url=receiver.url, topics=["order.placed"]
        )
        return receiver

    with ExitStack() as running:
        yield start


def happen(events):
    with transaction.atomic():
        publish("order.placed", *({"order": number} for number in range(events)))


@pytest.mark.parametrize("how_many", [1, 6])
def test_endpoints_that_hang_on_a_backlog_do_not_keep_events_from_another(new_receiver, how_many):
    hanging = [new_receiver() for _ in range(how_many)]
    for receiver in hanging:
        receiver.trouble("hang", times=50)
    happen(20)
    dispatch_events()
    sweeps = [in_background(tasks.deliver_to_endpoints) for _ in range(8)]
    try:
        wait_until(lambda: sum(len(each.requests) for each in hanging) >= 4)
        healthy = new_receiver()
        happen(20)
        sweeps.append(in_background(tasks.deliver_to_endpoints))
        wait_until(lambda: len(healthy.requests) == 20)
        # No request to a hanging one had to time out first.
        first_tries = Delivery.objects.exclude(endpoint=healthy.endpoint)
        assert not first_tries.filter(failures__gt=0).exists()
    finally:
        for receiver in hanging:
            receiver.recover()
            receiver._closing.set()
        for sweep in sweeps:
            sweep.result()


def test_an_endpoint_that_fails_now_and_then_gets_all_else_in_the_same_sweep(new_receiver):
    flaky = new_receiver()
    flaky.carry_out = lambda request: (500 if len(flaky.requests) % 10 == 1 else 200, {})
    happen(50)
    tasks.deliver_to_endpoints()
    assert not Delivery.objects.filter(attempts=None).exists()
    assert Delivery.objects.filter(failures=0, status="delivered").count() >= 44


def test_a_dead_endpoints_backlog_is_not_burnt_through(new_receiver):
    dead = new_receiver()
    dead.status = 503
    happen(100)
    tasks.deliver_to_endpoints()
    assert 1 <= len(dead.requests) <= 20
