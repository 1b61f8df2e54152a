import socket
import time
from collections import Counter

import pytest
import redis
from django_redis import get_redis_connection

from core.redis import CircuitBreakerRedis
from operations.runtime.network import LOOPBACK
from shop.testing.racing import race


@pytest.fixture
def frozen(monkeypatch):
    """A client of a server that takes connections and never answers. A probe is due."""
    monkeypatch.setattr("core.redis._OPEN_SECONDS", 600)
    with socket.create_server((LOOPBACK, 0)) as server:
        url = f"redis://{LOOPBACK}:{server.getsockname()[1]}"
        client = CircuitBreakerRedis.from_url(url, socket_timeout=0.2)
        assert outcome(client) == "waited"
        client.breaker._open_until = time.monotonic()
        yield client


def outcome(client):
    try:
        client.ping()
    except redis.TimeoutError:
        return "waited"
    except redis.ConnectionError:
        return "spared"
    return "answered"


def test_one_of_a_crowd_waits_to_learn_that_redis_is_still_frozen(frozen):
    assert Counter(race([lambda: outcome(frozen)] * 20)) == {"waited": 1, "spared": 19}


def test_any_answer_closes_the_circuit_even_an_error(frozen):
    thawed = get_redis_connection()
    with pytest.raises(redis.ResponseError):
        thawed.evalsha("0" * 40, 0)
    assert outcome(thawed) == "answered"
