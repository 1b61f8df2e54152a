"""One customer's own requests against each other, and against the worker that makes offers."""

import threading
from functools import partial

import pytest
from django.db import IntegrityError, connection

from drops import services
from drops.models import Entry
from drops.services import offers, waitlists
from shop.testing.factories import counters, make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import audit, cancel
from tests.races.test_drops import with_control
from tests.support.candidates import all_held, enter, join, open_raffle, serve, statuses
from tests.support.racing import lock_waiters, wait_until


@pytest.fixture
def line():
    """Two who wait for a unit that has just come back."""
    variant, order = all_held()
    line = [join(variant) for _ in "AB"]
    cancel(order)
    return line


def leave(place):
    services.leave_waitlist(customer=place.customer, variant_id=place.variant_id)


def test_entering_or_joining_ten_times_at_once_counts_once(customer):
    variant = make_variant()
    entries = race([partial(enter, open_raffle(variant), variant, customer)] * 10)
    places = race([partial(join, all_held()[0], customer)] * 10)
    assert len({entry.ticket for entry in entries}) == len({each.pk for each in places}) == 1
    assert audit() == []


def test_control_without_the_constraint_each_submit_gets_a_ticket(customer):
    variant, [constraint] = make_variant(), Entry._meta.constraints
    with connection.schema_editor() as editor:
        editor.remove_constraint(Entry, constraint)
    try:
        entries = race([partial(enter, open_raffle(variant), variant, customer)] * 3)
    finally:
        Entry.objects.all().delete()
        with connection.schema_editor() as editor:
            editor.add_constraint(Entry, constraint)
    assert len({entry.ticket for entry in entries}) == 3


def test_control_without_the_customers_lock_a_second_join_crashes(monkeypatch, customer):
    both_looked = threading.Barrier(2)
    monkeypatch.setattr(waitlists, "lock_customers", lambda ids: ids)
    monkeypatch.setattr(waitlists, "_require_open_waitlist", lambda offer: both_looked.wait(20))
    with pytest.raises(IntegrityError, match="one_place_per_customer"):
        race([partial(join, all_held()[0], customer)] * 2)


@with_control
def test_someone_who_leaves_just_before_their_offer_holds_up_nobody(monkeypatch, line, guarded):
    if not guarded:
        monkeypatch.setattr(offers, "lock_waiting", lambda places: places)

    def leave_first(*args, **kwargs):
        in_background(partial(leave, line[0])).result()
        return offers.make_offers(*args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(waitlists, "make_offers", leave_first)
        serve()
    serve()
    if guarded:
        assert (statuses(line), line[0].order, audit()) == (["lost", "offered"], None, [])
    else:
        assert statuses(line) == ["offered", "waiting"]


@with_control
def test_leaving_waits_for_an_offer_that_is_arriving_and_hands_it_on(monkeypatch, line, guarded):
    if not guarded:
        monkeypatch.setattr(waitlists, "lock_waiting", lambda places: places)
    publish, leaving = offers.publish, []

    def leave_meanwhile(*event):
        publish(*event)
        if not leaving:
            leaving.append(in_background(partial(leave, line[0])))
            wait_until(lambda: leaving[0].done() or lock_waiters())

    monkeypatch.setattr(offers, "publish", leave_meanwhile)
    serve()
    assert leaving[0].result() is None
    serve()
    assert counters(line[0].variant) == (1, 1, 0, 0)
    if guarded:
        assert (statuses(line), audit()) == (["lapsed", "offered"], [])
    else:  # The unit stays held for someone who has left.
        assert (statuses(line), line[0].stage) == (["offered", "waiting"], "withdrawn")
