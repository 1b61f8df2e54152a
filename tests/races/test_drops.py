import threading
from contextlib import contextmanager, suppress
from functools import partial

import pytest
from django.core import mail
from django.db import connection, transaction

from catalog.models import Product
from core.errors import Unavailable
from core.models import Event
from core.outbox.dispatching import dispatch_events
from drops import services
from drops.models import Entry, Raffle
from drops.selectors import drawn_entries
from drops.services import drawing, offers, raffle_entries
from inventory import services as inventory
from inventory.models import Stock
from orders.models import Order
from shop.testing.factories import counters, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, cancel, expire, pay, place
from tests.support.candidates import (
    all_held,
    close,
    closed_raffle,
    enter,
    join,
    open_raffle,
    run,
    serve,
    statuses,
)
from tests.support.database import other_connection
from tests.support.mail import send_all_mail
from tests.support.racing import lock_waiters, wait_for_lock_waiters, wait_until

with_control = pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])


def unlocked_raffle(raffle_id, **how):
    return Raffle.objects.get(pk=raffle_id)


@contextmanager
def crowd_ordering(variant):
    """Four buyers order without a pause. Yields a call that waits for twelve more answers."""
    answers, stop = [], threading.Event()

    def keep_ordering():
        while not stop.is_set():
            answers.extend(race([partial(place, variant)] * 4))

    def let_them_try():
        enough = len(answers) + 12
        wait_until(lambda: len(answers) >= enough or crowd.done())
        return tally(answers)

    crowd = in_background(keep_ordering)
    try:
        let_them_try()
        yield let_them_try
    finally:
        stop.set()
        crowd.result()


@with_control
def test_wins_that_are_given_up_go_to_the_next_by_rank_and_not_to_the_crowd(
    monkeypatch, strategy, guarded
):
    raffle, variant = closed_raffle(units=3, entries=10)
    race([services.run_raffles] * 3)
    entries = list(drawn_entries(raffle))
    assert statuses(entries) == ["offered"] * 3 + ["waiting"] * 7
    if not guarded:
        Product.objects.update(in_raffle=False)
        Stock.objects.update(raffled=False)
        monkeypatch.setattr(drawing, "update_claims", lambda: None)
    steps = zip([pay, cancel, expire], entries, strict=False)
    with crowd_ordering(variant) as let_them_try:
        assert tally(race(partial(step, entry.order) for step, entry in steps)) == {"ok": 3}
        let_them_try()
        sweeps = race([services.run_raffles] * 3)
        answers = let_them_try()
    assert [sweep.failures for sweep in sweeps] == [[]] * 3
    assert counters(variant) == (3, 2, 1, 0)
    if guarded:
        assert set(answers) == {"not_on_sale"}
        assert statuses(entries)[:5] == ["bought", "lapsed", "lapsed", "offered", "offered"]
        assert (statuses(entries)[5:], audit()) == (["waiting"] * 5, [])
    else:
        assert (answers["ok"], statuses(entries)[3:]) == (2, ["lost"] * 7)


@with_control
def test_two_workers_that_draw_at_once_publish_one_result(monkeypatch, guarded):
    if not guarded:
        monkeypatch.setattr(drawing, "lock_raffle", unlocked_raffle)
    raffle, _ = closed_raffle(units=3, entries=10)
    with other_connection() as other:
        other.execute("SELECT 1 FROM drops_entry FOR UPDATE")
        draws = in_background(partial(race, [partial(drawing.draw, raffle.pk)] * 2))
        wait_for_lock_waiters(2)
    assert tally(draws.result()) == {"ok": 2}
    assert Event.objects.filter(topic="raffle.drawn").count() == (1 if guarded else 2)


@with_control
@pytest.mark.direct_connection
@pytest.mark.parametrize("module", [drawing, offers], ids=["drawing", "offering"])
def test_a_worker_that_dies_halfway_leaves_one_result_and_one_mail_for_each_offer(
    monkeypatch, module, guarded
):
    raffle, variant = closed_raffle(units=3, entries=10)
    publish, halfway = module.publish, threading.Event()

    def die_the_first_time(*event):
        if guarded or halfway.is_set():
            publish(*event)
        else:  # The event is committed apart from what it tells of.
            in_background(transaction.atomic(lambda: publish(*event))).result()
        if not halfway.is_set():
            halfway.set()
            wait_for_lock_waiters()
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    def doomed_worker():
        with suppress(Unavailable):
            services.run_raffles()

    monkeypatch.setattr(module, "publish", die_the_first_time)
    doomed = in_background(doomed_worker)
    assert halfway.wait(20)
    entries = run(raffle)
    doomed.result()
    race([dispatch_events] * 2)
    race([send_all_mail] * 2)
    assert statuses(entries) == ["offered"] * 3 + ["waiting"] * 7
    draws = 1 if guarded or module is offers else 2
    assert Event.objects.filter(topic="raffle.drawn").count() == draws
    mails = 1 if guarded or module is drawing else 2
    winners = sorted([entry.customer.email] for entry in entries[:3] * mails)
    assert sorted(message.to for message in mail.outbox) == winners
    assert (Order.objects.count(), counters(variant), audit()) == (3, (3, 3, 0, 0), [])


@with_control
def test_the_draw_waits_for_an_entry_that_was_let_in_before_the_close(monkeypatch, guarded):
    if not guarded:
        monkeypatch.setattr(raffle_entries, "share_raffle", unlocked_raffle)
    variant = make_variant()
    raffle, admit, draws = open_raffle(variant), raffle_entries._admit, []

    def draw_meanwhile(*args):
        admit(*args)
        in_background(partial(close, raffle)).result()
        draws.append(in_background(partial(drawing.draw, raffle.pk)))
        wait_until(lambda: draws[0].done() or lock_waiters())

    monkeypatch.setattr(raffle_entries, "_admit", draw_meanwhile)
    enter(raffle, variant)
    draws[0].result()
    assert Entry.objects.get().rank == (1 if guarded else None)


@with_control
def test_a_hold_that_expires_amid_a_crowd_goes_down_the_waitlist(monkeypatch, strategy, guarded):
    if not guarded:
        monkeypatch.setattr(inventory, "_count_waiting", lambda deltas: None)
    variant, order = all_held()
    line = [join(variant) for _ in "ABC"]
    with crowd_ordering(variant) as let_them_try:

        def pass_on(hold):
            expire(hold)
            let_them_try()
            race([serve] * 3)
            return statuses(line)

        if not guarded:
            assert (pass_on(order), let_them_try()["ok"]) == (["waiting"] * 3, 1)
            return
        assert pass_on(order) == ["offered", "waiting", "waiting"]
        assert pass_on(line[0].order) == ["lapsed", "offered", "waiting"]
        assert set(let_them_try()) == {"out_of_stock"}
    assert (counters(variant), audit()) == ((1, 1, 0, 0), [])
