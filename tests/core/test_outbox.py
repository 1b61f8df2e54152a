import json
import threading
from datetime import timedelta

import pytest
from django.core import mail
from django.db import connection
from django.utils import timezone
from standardwebhooks import Webhook

from core import tasks
from core.models import Delivery, Event, WebhookEndpoint
from core.outbox.delivering import RETRY_SECONDS
from core.outbox.dispatching import dispatch_events, outbox_lag, prune_events
from core.outbox.webhooks import is_public
from operations.runtime.programs import WORKER_THREADS
from orders import tasks as order_tasks
from shop.testing.factories import make_product, make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import cancel, fresh, lapse, pay, place, ship
from tests.support.admin import act
from tests.support.fake_service import FakeService
from tests.support.racing import wait_until


class Receiver(FakeService):
    status = 200

    def authenticate(self, request):
        pass

    def carry_out(self, request):
        return self.status, {}


@pytest.fixture
def receiver(settings):
    settings.SHOP_WEBHOOKS_ALLOW_PRIVATE = True
    with Receiver() as running:
        running.endpoint = WebhookEndpoint.objects.create(url=running.url, topics=["order.placed"])
        yield running


def deliver_when_due():
    Delivery.objects.update(due_at=timezone.now())
    tasks.deliver_to_endpoints()


def test_a_webhook_is_signed_and_sent_once_for_the_topics_asked(receiver):
    order = pay(place(make_variant()))
    deliver_when_due()
    deliver_when_due()
    [request] = receiver.requests
    message = Webhook(receiver.endpoint.secret).verify(request.body, dict(request.headers))
    assert (message["type"], message["data"]["order"]) == ("order.placed", order.pk)


def test_a_failing_endpoint_is_retried_with_one_id_then_left_to_staff(receiver, admin_client):
    receiver.status = 302
    place(make_variant())
    tasks.deliver_to_endpoints()
    tasks.deliver_to_endpoints()
    assert len(receiver.requests) == 1
    for _ in range(len(RETRY_SECONDS) + 1):
        deliver_when_due()
    delivery = Delivery.objects.get()
    assert (delivery.status, delivery.attempts.count()) == ("failed", 10)
    assert "HTTP 302" in admin_client.get(f"/admin/core/delivery/{delivery.pk}/change/").text
    receiver.status = 204
    act(admin_client, "/admin/core/delivery/", "send_again", delivery)
    tasks.deliver_to_endpoints()
    assert Delivery.objects.get().status == "delivered"
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1


def test_410_switches_the_endpoint_off(receiver):
    receiver.status = 410
    for _ in range(2):
        place(make_variant())
        deliver_when_due()
    assert (len(receiver.requests), WebhookEndpoint.objects.get().active) == (1, False)


def test_a_private_address_is_refused_unless_allowed(receiver, settings):
    settings.SHOP_WEBHOOKS_ALLOW_PRIVATE = False
    place(make_variant())
    deliver_when_due()
    assert receiver.requests == []
    assert "private address" in Delivery.objects.get().attempts.get().result


@pytest.mark.parametrize(
    "address",
    ["10.0.0.1", "100.64.0.1", "fe80::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "ff02::1"],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


def test_an_ordinary_address_is_public():
    assert is_public("11.0.0.1")


def test_a_hanging_endpoint_and_mail_server_leave_threads_for_expiry(receiver, monkeypatch):
    hanging, over = [], threading.Event()

    def hang(message, **kwargs):
        hanging.append(connection.connection)
        over.wait(60)

    monkeypatch.setattr(mail.EmailMessage, "send", hang)
    variant = make_variant(stock=100)
    for _ in range(WORKER_THREADS):
        pay(place(variant))
        receiver.trouble("hang")
    lapse(overdue := place(variant))
    sweeps = [tasks.deliver_to_endpoints, tasks.deliver_to_handlers] * WORKER_THREADS
    dispatch_events()
    started = [in_background(sweep) for sweep in sweeps]
    wait_until(lambda: (len(hanging), len(receiver.requests)) == (3, 4))
    wait_until(lambda: sum(not each.done() for each in started) == 4)
    order_tasks.expire_reservations()
    assert (fresh(overdue).status, hanging) == ("expired", [None] * 3)
    over.set()
    receiver._closing.set()
    for each in started:
        each.result()


def test_customers_are_told_in_plain_text():
    variant = make_variant(price=1250, product=make_product(title="Tom & <Jerry>"))
    ship(pay(place((variant, 2))), "TRACK-1")
    cancel(pay(place(variant)))
    tasks.deliver_to_handlers()
    paid, _, shipped, cancelled, refunded = (message.body for message in mail.outbox)
    assert "2 x Tom & <Jerry>: $25.00" in paid
    assert "Tracking number: TRACK-1" in shipped
    assert "is cancelled" in cancelled
    assert "We have refunded $12.50" in refunded


def test_old_events_are_pruned_unless_undelivered(receiver):
    receiver.status = 500
    pay(place(make_variant()))
    assert outbox_lag() > 0
    tasks.deliver_to_handlers()
    tasks.deliver_to_endpoints()
    assert outbox_lag() == 0
    prune_events()
    assert Event.objects.count() == 2
    Event.objects.update(dispatched_at=timezone.now() - timedelta(days=15))
    prune_events()
    assert json.loads(receiver.requests[0].body)["type"] == Event.objects.get().topic
