"""`/metrics`: counters summed over this server's processes, and gauges read when asked."""

import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import Error, connection
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts import two_step
from accounts.authentication import BearerAuthentication
from accounts.models import User
from core.db import release_connection
from core.errors import Forbidden, NotAuthenticated
from core.models import Delivery, Event, Priority
from core.outbox import bulk_pace, waiting_bulk_mail, waiting_for_handlers
from core.outbox.dispatching import outbox_lag
from core.problems import problem_response
from core.sweeps import last_beat
from operations import backups
from operations.audit import differences_last_found
from operations.redis_health import redis_failure
from orders.selectors import overdue_orders
from payments.selectors import payments_needing_attention, refunds_needing_attention
from waiting_room.queue import total_queue_length
from waiting_room.rooms import current_rooms
from waiting_room.turns import unused_turns

# Prometheus gives a scrape ten seconds, which is as long as the wait for a connection alone.
DATABASE_SECONDS = 6

_reader = ThreadPoolExecutor(1, thread_name_prefix="metrics")


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.SHOP_METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        signed_in = getattr(request, "user", AnonymousUser())  # A scraper skips the middleware.
        try:
            user, _ = BearerAuthentication().authenticate(Request(request)) or (signed_in, None)
            if user is signed_in and isinstance(user, User) and two_step.is_required_of(user):
                two_step.require_second_step(request.session, user)
        except Forbidden as refusal:
            return problem_response(refusal)
        except AuthenticationFailed:
            return problem_response(NotAuthenticated("The token is invalid or has expired."))
        if not user.is_authenticated:
            return problem_response(NotAuthenticated("Send SHOP_METRICS_TOKEN as a bearer token."))
        if not user.is_staff:
            return problem_response(Forbidden())
    registry = CollectorRegistry()
    registry.register(_ShopGauges())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


class _ShopGauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        silence = _seconds_since(last_beat())
        yield _gauge("worker_silence_seconds", "Since a worker last swept.", silence)
        yield _gauge("redis_up", "Whether Redis does all that is asked.", not redis_failure())
        yield _gauge("audit_differences", "Found by the last audit.", differences_last_found())
        stored = _from_database()
        yield _gauge("database_up", "Whether PostgreSQL answers.", bool(stored))
        yield from stored


def _from_database() -> list[GaugeMetricFamily]:
    """Empty if it fails or is slow. On another thread, so that the wait for it can be cut short."""
    release_connection()
    reading = _reader.submit(_read_database)
    try:
        return reading.result(DATABASE_SECONDS)
    except (Error, TimeoutError):
        reading.cancel()
        return []


def _read_database() -> list[GaugeMetricFamily]:
    try:
        readers = [_of_orders, _of_deliveries, _of_bulk_lane, _of_waiting_rooms, _of_backups]
        return [gauge for read in readers for gauge in read()]
    finally:
        connection.close()


def _of_orders() -> Iterator[GaugeMetricFamily]:
    attention = payments_needing_attention().count() + refunds_needing_attention().count()
    yield _gauge("money_needing_attention", "Payments and refunds for staff.", attention)
    yield _gauge("overdue_holds", "Not yet released.", overdue_orders().count())


def _of_deliveries() -> Iterator[GaugeMetricFamily]:
    yield _gauge("outbox_lag_seconds", "Age of the oldest waiting event.", outbox_lag())
    for lane, waiting in [
        ("urgent", waiting_for_handlers().filter(priority__lt=Priority.FIRST_BULK)),
        ("bulk", waiting_bulk_mail()),
    ]:
        # By its event, because each failed attempt moves a delivery's own time forward.
        found = waiting.aggregate(count=Count("*"), first=Min("event"))
        oldest = Event.objects.filter(pk=found["first"]).values_list("created_at", flat=True)
        age = _seconds_since(oldest.first(), never=0)
        yield _gauge(f"{lane}_mail_waiting", f"In the {lane} lane.", found["count"])
        yield _gauge(f"{lane}_mail_oldest_seconds", f"Longest wait in the {lane} lane.", age)
    failed = Delivery.objects.filter(status=Delivery.Status.FAILED).aggregate(
        all=Count("*"), webhooks=Count("endpoint")
    )
    yield _gauge("mail_given_up", "Failed and not resent.", failed["all"] - failed["webhooks"])
    yield _gauge("webhooks_given_up", "Failed and not resent.", failed["webhooks"])


def _of_bulk_lane() -> Iterator[GaugeMetricFamily]:
    pace = bulk_pace.current_pace()
    yield _gauge("bulk_mail_paused", "Whether the mail server is refusing it.", pace.pauses > 0)
    is_at_cap = bulk_pace.left_today(pace) == 0
    yield _gauge("bulk_mail_at_cap", "Whether the daily cap is used up.", is_at_cap)


def _of_waiting_rooms() -> Iterator[GaugeMetricFamily]:
    rooms = current_rooms()
    if (waiting := total_queue_length(rooms)) is not None:
        yield _gauge("queue_waiting", "People in waiting rooms.", waiting)
    yield _gauge("queue_turns", "People who have a turn to use.", unused_turns(rooms).count())


def _of_backups() -> Iterator[GaugeMetricFamily]:
    yield _gauge("backups_enabled", "Whether nightly backups are on.", backups.is_enabled())
    age = _seconds_since(backups.last_proved_at())
    yield _gauge("backup_age_seconds", "Since a backup was proved by restoring it.", age)


def _seconds_since(moment: datetime | None, *, never: float = math.inf) -> float:
    return max((timezone.now() - moment).total_seconds(), 0) if moment else never


def _gauge(name: str, description: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"rushcart_{name}", description, value)
