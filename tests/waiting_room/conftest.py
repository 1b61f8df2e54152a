import time
from pathlib import Path

import pytest
import time_machine
from django_redis import get_redis_connection
from redis.commands.core import Script

from shop.testing.factories import make_product, make_variant
from tests.waiting_room.support import Drop
from waiting_room import queue, tasks


class Clock:
    """Time that stands still, for Python and for the queue's script, until a test moves it."""

    def __init__(self, traveller):
        self._traveller = traveller

    def skip(self, seconds):
        """Nothing happens meanwhile: no poll, and no sweep."""
        self._traveller.shift(seconds)

    def run(self, seconds):
        """With a worker, whose sweeps are as rare as the room can bear."""
        while seconds > 0:
            self.skip(min(seconds, 60))
            tasks.cache_rooms()
            seconds -= 60


@pytest.fixture
def clock(monkeypatch):
    source = Path(queue.__file__).with_name("queue.lua").read_bytes()
    assert source.count(b"redis.call('TIME')") == 1
    script = Script(None, source.replace(b"redis.call('TIME')", b"{ARGV[2], ARGV[3]}"))

    def run_script(keys, arguments, redis):
        return script(keys, [*arguments, *divmod(time.time_ns() // 1000, 10**6)], redis)

    monkeypatch.setattr(queue, "_SCRIPT", run_script)
    with time_machine.travel(int(time.time()), tick=False) as traveller:
        yield Clock(traveller)


@pytest.fixture
def drop():
    """Ten units, admitting one a minute."""
    return Drop(make_variant(stock=10, product=make_product(admit_per_minute=1)))


@pytest.fixture
def empty_redis():
    return get_redis_connection().flushdb
