from functools import partial

import pytest
from django.db import connection
from django.test import Client
from psycopg_pool import PoolTimeout

from core.rate_limits import count_request
from shop.testing.factories import make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import post_order
from tests.support.database import other_connection


@pytest.fixture
def five_a_minute(settings):
    settings.SHOP_RATE_LIMITS, settings.SHOP_REQUEST_RATES = True, {"read": 5, "write": 5}


def fifty_at_once():
    return tally(race([lambda: count_request(scope="write", client="one")] * 50))


def test_parallel_requests_cannot_slip_past_the_rate(five_a_minute):
    assert fifty_at_once() == {"ok": 5, "throttled": 45}


def test_requests_counted_together_each_get_the_answer_for_their_own_limit(five_a_minute, settings):
    settings.SHOP_REQUEST_RATES = {"read": 1, "write": 3}
    kinds = [("read", "one"), ("write", "one"), ("write", "two")] * 10
    outcomes = race([partial(count_request, scope=scope, client=who) for scope, who in kinds])
    assert [tally(outcomes[first::3])["ok"] for first in range(3)] == [1, 3, 3]


def test_a_crowd_waiting_to_be_counted_is_not_turned_away(five_a_minute, settings):
    settings.SHOP_POOL_QUEUE = 0
    assert fifty_at_once() == {"ok": 5, "throttled": 45}


def test_without_redis_all_requests_pass(five_a_minute, redis_down):
    assert fifty_at_once() == {"ok": 50}


def test_a_forwarded_address_is_not_believed_without_a_proxy(five_a_minute, client):
    for number in range(6):
        answer = client.get("/api/v1/products/", headers={"X-Forwarded-For": f"10.0.0.{number}"})
    assert answer.status_code == 429
    assert 0 < int(answer["Retry-After"]) <= 60


@pytest.mark.parametrize(
    ("address", "neighbour"),
    [
        ("203.0.113.7:{}", "203.0.113.8:1"),
        ("[2001:db8::7]:{}", "2001:db8:0:1::7"),
        ("2001:db8::{:x}", "2001:db8:0:1::7"),
        ("10.0.0.1:{0}, ::{0:x}, 203.0.113.7", "203.0.113.8"),
    ],
)
def test_a_client_cannot_become_a_new_one_by_port_subnet_or_header(
    five_a_minute, client, settings, address, neighbour
):
    settings.SHOP_PROXY_COUNT = 1
    senders = [*(address.format(port) for port in range(50000, 50006)), neighbour, "[unknown"]
    answers = [client.get("/api/v1/products/", headers={"X-Forwarded-For": s}) for s in senders]
    assert [answer.status_code for answer in answers] == [200] * 5 + [429, 200, 200]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b" " * (2**20 + 1), 413, "too large"),
        (b"[" * 11 + b"]" * 11, 400, "nested"),
        (b"[" * 100_000, 400, "nested"),
        (b'{"lines": NaN}', 400, "not valid JSON"),
        (b'{"lines": ' + b"9" * 5000 + b"}", 400, "not valid JSON"),
        (b"\xff\xfe\xfd", 400, "not valid JSON"),
    ],
    ids=["large", "deep", "bottomless", "nan", "long number", "not text"],
)
def test_a_body_past_a_limit_is_refused(api, body, status, words):
    answer = api.post("/api/v1/orders/quote/", body, content_type="application/json")
    assert (answer.status_code, words in answer.json()["detail"]) == (status, True)


@pytest.mark.parametrize("path", ["/api/v1/products/", "/healthz", "/", "/webhooks/stripe/"])
def test_an_exhausted_pool_answers_503_at_every_door(monkeypatch, path):
    def time_out():
        raise PoolTimeout

    connection.close()
    with monkeypatch.context() as patched:
        patched.setattr(connection.pool, "getconn", time_out)
        answer = (Client().post if "webhooks" in path else Client().get)(path)
    assert (answer.status_code, answer["Retry-After"]) == (503, "2")


@pytest.mark.direct_connection
def test_pooled_connections_that_the_server_closed_are_never_used(api):
    variant = make_variant()
    race([make_variant] * 5)
    connection.close()
    with other_connection() as other:
        other.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert post_order(api, variant).status_code == 201
