import hashlib
import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from catalog.errors import NotOnSale
from catalog.models import Product
from core.errors import Forbidden, Invalid, WrongState
from core.models import Event
from drops import services
from drops.demand import public_count
from drops.models import Entry, Raffle
from drops.selectors import drawn_entries
from drops.services.drawing import draw
from orders.errors import LimitReached
from orders.models import Order
from shop.testing.factories import counters, make_customers, make_product, make_variant
from shop.testing.shopping import audit, cancel, expire, pay, place
from tests.support.candidates import HOUR, close, closed_raffle, enter, open_raffle, run, statuses


@pytest.fixture
def variant():
    return make_variant(stock=3)


@pytest.fixture
def raffle(variant):
    return open_raffle(variant)


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def sizes(*stocks, **fields):
    product = make_product(**fields)
    return [
        make_variant(product=product, stock=stock, options={"Size": str(number)})
        for number, stock in enumerate(stocks)
    ]


def test_entries_are_taken_only_inside_the_window(variant, customer):
    now = timezone.now()
    raffle = open_raffle(variant, entries_open_at=now + HOUR / 2)
    with pytest.raises(WrongState, match="not opened"):
        enter(raffle, variant)
    services.update_raffle(raffle_id=raffle.pk, entries_open_at=now - HOUR)
    assert enter(raffle, variant, customer).status == "waiting"
    assert (run(raffle), raffle.status, raffle.seed) == ([], "open", None)
    close(raffle)
    with pytest.raises(WrongState, match="closed"):
        enter(raffle, variant)
    with pytest.raises(WrongState, match="closed"):
        services.withdraw_entry(customer=customer, raffle_id=raffle.pk)
    assert public_count(raffle) == 1


def test_a_product_has_one_raffle_at_a_time_and_it_must_close_after_it_opens(raffle, variant):
    with pytest.raises(WrongState):
        open_raffle(variant)
    with pytest.raises(Invalid):
        open_raffle(make_variant(), entries_close_at=timezone.now() - 2 * HOUR)
    assert Raffle.objects.get() == raffle
    assert audit() == []


def test_entering_again_changes_the_size_and_keeps_the_ticket(customer):
    small, large = sizes(1, 1)
    raffle = open_raffle(small)
    first, second = enter(raffle, small, customer), enter(raffle, large, customer)
    assert (second.ticket, second.variant, public_count(raffle)) == (first.ticket, large, 1)


def test_a_size_of_another_product_is_refused(raffle):
    with pytest.raises(Invalid):
        enter(raffle, make_variant())


def test_withdrawing_and_coming_back_gives_no_new_ticket(raffle, variant, customer):
    ticket = enter(raffle, variant, customer).ticket
    for _ in range(2):
        services.withdraw_entry(customer=customer, raffle_id=raffle.pk)
    assert public_count(raffle) == 0
    assert enter(raffle, variant, customer).ticket == ticket
    assert public_count(raffle) == 1


def test_withdrawn_and_removed_entries_are_not_drawn(raffle, variant):
    kept, withdrawn, removed = (enter(raffle, variant) for _ in range(3))
    services.withdraw_entry(customer=withdrawn.customer, raffle_id=raffle.pk)
    removal = {"reason": "A reseller", "actor": "staff"}
    assert services.remove_entry(entry_id=removed.pk, **removal)
    assert not services.remove_entry(entry_id=removed.pk, **removal)
    services.withdraw_entry(customer=removed.customer, raffle_id=raffle.pk)
    with pytest.raises(Forbidden):
        enter(raffle, variant, removed.customer)
    close(raffle)
    assert run(raffle) == [kept]
    with pytest.raises(WrongState):
        services.remove_entry(entry_id=kept.pk, **removal)
    assert audit() == []


def test_accounts_that_share_a_mailbox_have_one_entry():
    [variant] = sizes(1, limit_by=["email"])
    raffle = open_raffle(variant)
    kim, alias = (User.objects.create(email=f"{name}@example.com") for name in ("kim", "kim+2"))
    assert enter(raffle, variant, kim) == enter(raffle, variant, kim)
    with pytest.raises(LimitReached):
        enter(raffle, variant, alias)


def test_anyone_can_work_out_the_ranks_from_the_seed_that_was_committed_to():
    raffle, _ = closed_raffle(units=3, entries=12)
    commitment = raffle.commitment
    entries = run(raffle)
    assert sha256(raffle.seed) == commitment
    assert entries == sorted(entries, key=lambda entry: sha256(f"{raffle.seed}:{entry.ticket}"))
    assert [entry.rank for entry in entries] == list(range(1, 13))
    assert statuses(entries) == ["offered"] * 3 + ["waiting"] * 9
    order = entries[0].order
    assert (order.customer, order.origin) == (entries[0].customer, "raffle")
    assert order.expires_at - order.created_at == timedelta(seconds=7200)


def test_each_size_goes_to_the_best_of_those_who_chose_it():
    small, large = sizes(1, 2)
    raffle = open_raffle(small)
    for size in [small, large] * 4:
        enter(raffle, size)
    close(raffle)
    entries = run(raffle)
    for size, units in [(small, 1), (large, 2)]:
        chose_it = [entry for entry in entries if entry.variant == size]
        assert statuses(chose_it) == ["offered"] * units + ["waiting"] * (4 - units)


def test_more_winners_than_fit_in_a_round_are_all_offered_in_one_sweep(monkeypatch):
    monkeypatch.setattr("drops.services.drawing.ROUND", 2)
    raffle, _ = closed_raffle(units=5, entries=7)
    assert statuses(run(raffle)) == ["offered"] * 5 + ["waiting"] * 2


@pytest.mark.parametrize("give_up", [cancel, expire])
def test_a_win_that_is_given_up_passes_to_the_next_and_the_last_is_told(give_up):
    raffle, variant = closed_raffle(units=1, entries=3)
    give_up(run(raffle)[0].order)
    with pytest.raises(NotOnSale):
        place(variant)
    entries = run(raffle)
    assert statuses(entries) == ["lapsed", "offered", "waiting"]
    pay(entries[1].order)
    assert statuses(run(raffle)) == ["lapsed", "bought", "lost"]
    for _ in range(2):
        services.send_notices()
    assert Event.objects.get(topic="raffle.lost").payload["id"] == entries[2].pk
    assert (raffle.status, audit()) == ("finished", [])


def test_what_is_left_goes_on_sale_only_when_the_raffle_is_finished(raffle, variant):
    enter(raffle, variant)
    with pytest.raises(NotOnSale):
        place(variant)
    close(raffle)
    [winner] = run(raffle)
    with pytest.raises(NotOnSale):
        place(variant)
    pay(winner.order)
    run(raffle)
    place((variant, 2))
    assert (raffle.status, counters(variant), audit()) == ("finished", (3, 2, 1, 0), [])


def test_a_raffle_that_nobody_entered_finishes(raffle, variant):
    close(raffle)
    assert (run(raffle), raffle.status) == ([], "finished")
    assert place(variant).status == "pending"


def test_a_pause_holds_back_the_offers_and_costs_nobody_their_win():
    raffle, _ = closed_raffle(units=1, entries=2)
    Product.objects.update(paused=True)
    assert statuses(run(raffle)) == ["waiting", "waiting"]
    Product.objects.update(paused=False)
    assert statuses(run(raffle)) == ["offered", "waiting"]


def test_a_winner_whose_account_is_gone_keeps_their_rank_and_is_passed_over():
    raffle, _ = closed_raffle(units=1, entries=2)
    draw(raffle.pk)
    drawn_entries(raffle)[0].customer.delete()
    assert statuses(run(raffle)) == ["lost", "offered"]
    assert audit() == []


def test_calling_off_puts_the_product_on_sale_and_keeps_the_seed_secret(raffle, variant):
    entry = enter(raffle, variant)
    for _ in range(2):
        services.call_off_raffle(raffle_id=raffle.pk)
    with pytest.raises(WrongState, match="called off"):
        enter(raffle, variant)
    close(raffle)
    assert (run(raffle), raffle.seed, statuses([entry])) == ([], None, ["lost"])
    assert Event.objects.filter(topic="raffle.finished").count() == 1
    assert (place(variant).status, audit()) == ("pending", [])


def test_a_drawn_raffle_cannot_be_called_off_or_opened_again():
    raffle, _ = closed_raffle(units=1, entries=2)
    run(raffle)
    with pytest.raises(WrongState):
        services.call_off_raffle(raffle_id=raffle.pk)
    with pytest.raises(WrongState):
        services.update_raffle(raffle_id=raffle.pk, entries_close_at=timezone.now() + HOUR)


@pytest.mark.parametrize(
    ("model", "damage", "words"),
    [
        (Product, {"in_raffle": False}, "in_raffle"),
        (Entry, {"rank": None}, "rank"),
        (Entry, {"order": None}, "offered to no entry"),
        (Order, {"origin": "waitlist"}, "no such order"),
    ],
)
def test_the_audit_finds_damage_to_a_raffle(model, damage, words):
    run(closed_raffle(units=1, entries=1)[0])
    assert audit() == []
    model.objects.update(**damage)
    assert words in " ".join(audit())


def test_the_chance_of_winning_does_not_depend_on_when_one_entered(raffle, variant):
    """The same 40 tickets are drawn with 200 seeds, and the best 10 win each time."""
    chance = random.Random(1)
    entries = Entry.objects.bulk_create(
        Entry(raffle=raffle, variant=variant, customer=customer, ticket=chance.randbytes(12).hex())
        for customer in make_customers(40)
    )
    close(raffle)
    wins = Counter()
    for _ in range(200):
        Raffle.objects.update(drawn_at=None, secret_seed=chance.randbytes(32).hex())
        wins.update(drawn_entries(draw(raffle.pk))[:10])
    # Each expects 50 wins. A fair draw exceeds 72 once in 1,000, at 39 degrees of freedom.
    variance = 200 * (1 / 4) * (3 / 4) * 40 / 39
    assert sum((wins[entry] - 50) ** 2 for entry in entries) / variance < 72
    # The first half expects 1,000, with a standard deviation of 20.
    assert abs(sum(wins[entry] for entry in entries[:20]) - 1000) < 65
