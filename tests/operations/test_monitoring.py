import json
import logging
import math
import threading
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families
from pythonjsonlogger.json import JsonFormatter

from core.models import BulkPace, Delivery, Event, Priority, WebhookEndpoint
from core.outbox import bulk_pace
from operations import metrics
from operations.models import BackupState
from shop.logs import RequestContext
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import lapse, place, post_order
from tests.waiting_room.support import Drop, redis_stopped


def read_metrics(text):
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def test_metrics_are_for_staff_or_the_token(client, api, staff_api, settings):
    settings.SHOP_METRICS_TOKEN = "secret"
    callers = [client, api, staff_api]
    assert [each.get("/metrics").status_code for each in callers] == [401, 403, 200]
    for token, status in [("secret", 200), ("guess", 401)]:
        answer = client.get("/metrics", headers={"Authorization": f"Bearer {token}"})
        assert answer.status_code == status


def test_metrics_count_outcomes_and_overdue_holds(staff_api, api):
    before = read_metrics(staff_api.get("/metrics").text)
    variant = make_variant(stock=1)
    lapse(place(variant))
    post_order(api, variant)
    after = read_metrics(staff_api.get("/metrics").text)
    for name in [
        ("rushcart_orders_total", "placed"),
        ("rushcart_orders_total", "out_of_stock"),
        ("rushcart_lock_wait_seconds_count",),
        ("rushcart_overdue_holds",),
    ]:
        assert after[name] - before.get(name, 0) == 1
    assert after["rushcart_outbox_lag_seconds",] > 0


@pytest.fixture
def gauges(client, settings):
    settings.SHOP_METRICS_TOKEN = "secret"

    def read():
        text = client.get("/metrics", headers={"Authorization": "Bearer secret"}).text
        return {key[0].removeprefix("rushcart_"): v for key, v in read_metrics(text).items()}

    return read


def test_metrics_count_those_who_wait_and_those_with_a_turn(gauges):
    for people in (3, 5):
        drop = Drop(make_variant(product=make_product(admit_per_minute=1)))
        drop.line_up(people)
    assert gauges().items() >= {"queue_waiting": 6, "queue_turns": 2}.items()
    with redis_stopped():
        found = gauges()
    assert found.items() >= {"redis_up": 0, "database_up": 1, "queue_turns": 2}.items()
    assert "queue_waiting" not in found


def test_metrics_give_each_lanes_backlog_and_what_was_given_up(gauges):
    def delivery(minutes_ago=0, **fields):
        created_at = timezone.now() - timedelta(minutes=minutes_ago)
        event = Event.objects.create(topic="a", payload={}, created_at=created_at)
        Delivery.objects.create(event=event, **fields)

    assert not any(value for name, value in gauges().items() if "mail" in name)
    endpoint = WebhookEndpoint.objects.create(url="https://shop.example/hook", topics=["a"])
    delivery(900, status="delivered")
    delivery(800, endpoint=endpoint)
    delivery(90, priority=Priority.ANNOUNCEMENT)
    delivery(20, priority=Priority.RECEIPT, due_at=timezone.now() + timedelta(hours=1))
    delivery(1)
    for fields in [{}, {"endpoint": endpoint}, {"endpoint": endpoint}]:
        delivery(status="failed", **fields)
    found = gauges()
    assert (found["urgent_mail_waiting"], found["urgent_mail_oldest_seconds"] // 600) == (2, 2)
    assert (found["bulk_mail_waiting"], found["bulk_mail_oldest_seconds"] // 600) == (1, 9)
    assert (found["mail_given_up"], found["webhooks_given_up"]) == (1, 2)


def test_metrics_tell_a_refusing_mail_server_from_the_daily_cap(gauges, settings):
    settings.SHOP_BULK_MAILS_PER_DAY = 5
    bulk_pace.take_allowance(5)
    assert gauges().items() >= {"bulk_mail_paused": 0, "bulk_mail_at_cap": 1}.items()
    settings.SHOP_BULK_MAILS_PER_DAY = 6
    bulk_pace.pause("421 Slow down")
    assert gauges().items() >= {"bulk_mail_paused": 1, "bulk_mail_at_cap": 0}.items()


def test_metrics_give_the_age_of_the_last_proved_backup(gauges, settings):
    settings.SHOP_BACKUPS = ""
    assert gauges().items() >= {"backups_enabled": 0, "backup_age_seconds": math.inf}.items()
    settings.SHOP_BACKUPS = "/backups"
    BackupState.objects.create(pk=True, proved_at=timezone.now() - timedelta(hours=5))
    found = gauges()
    assert (found["backups_enabled"], found["backup_age_seconds"] // 3600) == (1, 5)


def test_a_scrape_does_not_wait_for_a_database_that_hangs(gauges, monkeypatch):
    locked, may_end = threading.Event(), threading.Event()

    def hold_a_table():
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"LOCK {BulkPace._meta.db_table}")
            locked.set()
            may_end.wait()
        connection.close()

    (holder := threading.Thread(target=hold_a_table)).start()
    locked.wait()
    try:
        with monkeypatch.context() as patch:
            patch.setattr(metrics, "DATABASE_SECONDS", 0.1)
            found = gauges()
    finally:
        may_end.set()
        holder.join()
    assert found.items() >= {"database_up": 0, "redis_up": 1}.items()
    assert gauges()["database_up"] == 1


@pytest.mark.parametrize("path", ["/accounts/password/reset/key/1-secret/", "/cart/?key=secret"])
def test_a_log_line_has_the_request_id_and_no_secret(client, caplog, path):
    options = {k: v for k, v in settings.LOGGING["formatters"]["json"].items() if k != "()"}
    caplog.handler.setFormatter(JsonFormatter(**options))
    caplog.handler.addFilter(context := RequestContext())
    with caplog.at_level(logging.INFO, "shop.requests"):
        answer = client.get(path, headers={"X-Request-ID": "abc-1"})
    caplog.handler.removeFilter(context)
    assert json.loads(caplog.text)["request_id"] == answer["X-Request-ID"] == "abc-1"
    assert "secret" not in caplog.text


def test_an_unusable_request_id_is_replaced(client):
    assert client.get("/healthz", headers={"X-Request-ID": 'a"b'})["X-Request-ID"].isalnum()


def test_only_listed_origins_may_call_from_a_browser(client, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://shop.example"]
    for origin, allowed in [("https://shop.example", True), ("https://other.example", False)]:
        answer = client.get("/api/v1/products/", headers={"Origin": origin})
        assert answer.has_header("Access-Control-Allow-Origin") == allowed


@pytest.mark.parametrize("host", ["testserver", "10.0.0.7:8000"])
def test_a_scraper_needs_neither_https_nor_the_shops_name(client, staff_api, api, settings, host):
    settings.SECURE_SSL_REDIRECT, settings.SHOP_METRICS_TOKEN = True, "secret"
    token = {"Authorization": "Bearer secret"}
    assert client.get("/metrics", headers={"Host": host, **token}).status_code == 200
    answers = [each.get("/metrics", headers={"Host": host}) for each in [client, api, staff_api]]
    assert [answer.status_code for answer in answers] == [401, 403, 200]


def test_staff_read_metrics_in_a_browser_only_over_https(admin_client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert admin_client.get("/metrics").status_code == 301
    assert admin_client.get("/metrics", secure=True).status_code == 200
