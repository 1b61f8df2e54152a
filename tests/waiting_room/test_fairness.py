"""Any history of joins, pauses, rates and opening times keeps order, pace and whole turns."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django_redis import get_redis_connection
from hypothesis import given, settings
from hypothesis import strategies as st

from shop.testing.factories import make_customers
from waiting_room.models import Turn

TURN_SECONDS = 20
TICK = 0.01  # Ends every step, so that no two things fall on the same instant.

steps = st.one_of(
    st.tuples(st.just("join"), st.lists(st.integers(0, 5), min_size=1, max_size=4)),
    st.tuples(st.just("pause"), st.booleans()),
    st.tuples(st.just("rate"), st.sampled_from([47, 2, 13, 7])),
    st.tuples(st.just("open_in"), st.sampled_from([None, -600, 4.305, 30.305])),
)
waits = st.sampled_from([7, 19, 3, 0, 45])


class Expected:
    """The rules, told another way: a door that is looked at once in every tick of open time."""

    def __init__(self):
        self.line, self.ticks_left, self.drawn = [], {}, set()
        self.rate, self.paused, self.ticks_to_opening, self.since_last = 7, False, 0, 1e9

    def tick(self):
        self.ticks_to_opening -= 1
        if self.paused or self.ticks_to_opening >= 0:
            return
        if self.line and self.since_last >= 60 / self.rate:
            # Only the part of a tick is carried over, so idle time is never saved up.
            late = self.since_last - 60 / self.rate
            self.since_last = late if late < TICK else 0
            self.ticks_left[self.line.pop(0)] = TURN_SECONDS / TICK
        self.since_last += TICK
        self.ticks_left = {who: left - 1 for who, left in self.ticks_left.items() if left > 1}

    def join(self, customer, position):
        if customer in self.line or customer in self.ticks_left:
            return
        self.drawn.discard(customer)
        if self.ticks_to_opening <= 0:
            self.line.append(customer)
            return
        # A lot may fall anywhere ahead of those who came after an opening.
        assert self.drawn.issuperset(self.line[: position - 1])
        self.line.insert(position - 1, customer)
        self.drawn.add(customer)

    def is_on_an_edge(self):
        """A turn begins or ends within the error of counting in ticks."""
        near = 4 * TICK
        begins = self.line and abs(self.since_last - 60 / self.rate) < near
        return begins or any(left * TICK < near for left in self.ticks_left.values())


@pytest.fixture
def crowd(settings):
    settings.SHOP_ADMISSION_SECONDS = TURN_SECONDS
    return make_customers(6)


@settings(max_examples=20)
@given(history=st.lists(st.tuples(waits, steps), min_size=6, max_size=12))
def test_the_queue_does_what_the_rules_say(clock, drop, crowd, history):
    Turn.objects.all().delete()
    get_redis_connection().flushdb()
    drop.change(admit_per_minute=7, paused=False, sale_starts_at=None)
    expected = Expected()

    def let_pass(seconds):
        clock.skip(seconds)
        for _ in range(round(seconds / TICK)):
            expected.tick()

    def settle():
        let_pass(5 * TICK)
        if expected.is_on_an_edge():
            let_pass(10 * TICK)

    for seconds, (step, value) in [(0, ("join", range(5))), *history]:
        let_pass(seconds)
        settle()
        if step == "join":
            for customer in (crowd[number] for number in value):
                expected.join(customer, drop.join(customer)["position"])
                settle()
        elif step == "pause":
            drop.change(paused=value)
            expected.paused = value
        elif step == "rate":
            drop.change(admit_per_minute=value)
            expected.rate = value
        else:
            drop.change(sale_starts_at=value and timezone.now() + timedelta(seconds=value))
            expected.ticks_to_opening = (value or 0) / TICK
        settle()
        for customer in crowd:
            compare(drop.poll(customer), expected, customer)


def compare(standing, expected, customer):
    if customer in expected.ticks_left:
        left = (standing["admitted_until"] - timezone.now()).total_seconds()
        assert left == pytest.approx(expected.ticks_left[customer] * TICK, abs=4 * TICK)
    elif customer in expected.line:
        assert standing["position"] == expected.line.index(customer) + 1
    else:
        assert standing["state"] in {"none", "lapsed"}
