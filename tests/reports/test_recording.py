"""How notes reach the database, and leave it."""

from datetime import timedelta
from threading import Event

import pytest
from django.db import transaction
from django.utils import timezone

from accounts.guests import create_guest
from accounts.models import User
from catalog import demand
from operations.tasks import prune
from orders.cart.guest_accounts import join_guest_orders, take_over_cart
from privacy.erasing import erase_own_account
from privacy.exporting import export
from privacy.subjects import Subject
from reports import recording, tasks
from reports.models import Arrival, Interest
from shop.testing.factories import make_customers, make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import cancel, pay, place, ship
from tests.reports.support import be_refused, column, report, sale_of
from tests.support.candidates import close, enter, open_raffle, run
from tests.support.drops import drop_of
from tests.support.guests import place_as_guest, verified_customer
from tests.support.racing import lock_waiters, wait_until
from tests.support.tabs import Tab


def arrive(customer, source):
    demand.note_source(customer.pk, source, at=timezone.now().timestamp())


def test_a_refusal_writes_nothing_until_the_worker_comes():
    variant = make_variant(stock=0)
    customer = be_refused(variant)
    be_refused(variant, customer=customer)
    assert (demand.count_waiting(), Interest.objects.count()) == (2, 0)
    tasks.write_down()
    assert (demand.count_waiting(), Interest.objects.count()) == (0, 1)


def test_without_redis_orders_go_on_and_refusals_still_count(redis_down, either_way):
    variant = make_variant(stock=1)
    pay(place(variant))
    be_refused(variant)
    assert (column(variant, "sold"), column(variant, "unmet")) == ([1], [1])


def test_nothing_is_written_inside_a_callers_transaction(redis_down):
    variant = make_variant(stock=0)
    with transaction.atomic():
        be_refused(variant)
        assert not Interest.objects.exists()
    assert Interest.objects.exists()


def test_without_a_worker_notes_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(demand, "MOST_WAITING", 3)
    variant = make_variant(stock=0)
    for _ in range(7):
        be_refused(variant)
    assert (demand.count_waiting(), Interest.objects.count()) == (1, 6)


def test_a_backlog_of_several_batches_is_all_read(monkeypatch):
    monkeypatch.setattr(recording, "_AT_ONCE", 2)
    variant = make_variant(stock=0)
    for _ in range(5):
        be_refused(variant)
    assert column(variant, "unmet") == [5]


def test_one_person_can_store_only_so_much(customer):
    be_refused(*(make_variant(stock=0) for _ in range(demand.MOST_VARIANTS + 1)))
    for number in range(recording.MOST_SOURCES_A_DAY + 1):
        arrive(customer, f"{number}\0\ud800{'x' * 500}")
    tasks.write_down()
    assert Interest.objects.count() == demand.MOST_VARIANTS
    assert Arrival.objects.count() == recording.MOST_SOURCES_A_DAY


def test_the_counts_can_be_switched_off(settings):
    settings.SHOP_COUNT_DEMAND = False
    be_refused(variant := make_variant(stock=0))
    assert column(variant, "unmet") == [0]


@pytest.fixture(params=["guarded", "control"])
def is_guarded(request, monkeypatch):
    if request.param == "control":
        monkeypatch.setattr(recording, "advisory_lock", lambda name: None)
    return request.param == "guarded"


def beside_a_batch(monkeypatch, step, work):
    """Do `work` while a worker has got as far as the end of `step`."""
    owner, name = step
    real, reached, go_on = getattr(owner, name), Event(), Event()

    def pause(*args):
        monkeypatch.setattr(owner, name, real)
        result = real(*args)
        reached.set()
        go_on.wait(20)
        return result

    monkeypatch.setattr(owner, name, pause)
    worker = in_background(recording.write_down)
    assert reached.wait(20)
    other = in_background(work)
    wait_until(lambda: other.done() or lock_waiters())
    go_on.set()
    worker.result()
    return other.result()


def test_a_report_waits_for_the_batch_that_a_worker_is_writing(is_guarded, monkeypatch):
    be_refused(variant := make_variant(stock=0))
    unmet = beside_a_batch(
        monkeypatch, (demand, "discard_oldest"), lambda: column(variant, "unmet")
    )
    assert unmet == ([1] if is_guarded else [0])


def test_a_batch_on_its_way_does_not_outlive_an_erasure(is_guarded, monkeypatch):
    customer = be_refused(make_variant(stock=0))
    beside_a_batch(monkeypatch, (demand, "discard_oldest"), lambda: erase_own_account(customer))
    assert Interest.objects.filter(person=customer.pk).exists() != is_guarded


def test_a_source_reaches_the_order_from_a_shared_page():
    variant = make_variant(requires_shipping=False)
    link = f"/products/{variant.product.handle}/?utm_source=Instagram"
    tab = Tab().open(link)
    assert "public" in tab.answer["Cache-Control"]
    assert not tab.client.cookies
    tab.press("Buy now")
    scripted = Tab().open(link.partition("?")[0]).press("Buy now", utm_source="news")
    for each in (tab, scripted):
        pay(place_as_guest(variant, guest=guest_in(each)))
    assert report(variant).sources == [("instagram", 1), ("news", 1)]


def guest_in(tab):
    return User.objects.get(pk=tab.client.session["guest_id"])


def test_an_order_goes_to_the_last_source_of_the_month_before_it(time_machine):
    variant = make_variant()
    recent, lapsed = make_customers(2)
    arrive(lapsed, "old")
    time_machine.move_to(timezone.now() + timedelta(days=31))
    arrive(recent, "first")
    arrive(recent, "last")
    for customer in (recent, lapsed):
        pay(place(variant, customer=customer))
    arrive(recent, "afterwards")
    assert report(variant).sources == [("last", 1), ("", 1)]


def test_a_guest_who_signs_in_is_one_person(customer):
    variant = make_variant(stock=1)
    hold, guest = place(variant), create_guest()
    be_refused(variant, customer=guest, email="guest@example.com")
    be_refused(variant, customer=customer)
    arrive(guest, "mail")
    take_over_cart(account=customer, guest=guest)
    assert column(variant, "unmet") == [1]
    cancel(hold)
    pay(place(variant, customer=customer))
    assert (column(variant, "unmet"), report(variant).sources) == ([0], [("mail", 1)])


@pytest.mark.parametrize("orders_join", [True, False])
def test_a_guest_who_got_one_stays_served_wherever_the_order_ends_up(orders_join):
    variant, account = make_variant(stock=1), verified_customer()
    guest = pay(place_as_guest(variant, email=account.email)).customer
    be_refused(variant, customer=guest, email=account.email)
    if orders_join:
        assert join_guest_orders(account=account) == 1
    else:
        take_over_cart(account=account, guest=guest)
    assert column(variant, "unmet") == [0]


def a_sale_with_history():
    """A buyer who was also refused, someone who was only refused, and an entrant who lost."""
    variant, raffled = make_variant(stock=1), make_variant(stock=1)
    drop, raffle = drop_of(variant, raffled), open_raffle(raffled)
    people = buyer, refused, *entrants = make_customers(4)
    ship(pay(place(variant, customer=buyer)))
    for customer in people:
        demand.note_queued(customer.pk, **sale_of(variant, drop))
    for customer in (buyer, refused):
        be_refused(variant, customer=customer)
    for customer in entrants:
        enter(raffle, raffled, customer)
        demand.note_sizes(customer.pk, [raffled.pk], **sale_of(raffled, drop))
    close(raffle)
    ship(pay(run(raffle)[0].order))
    arrive(refused, "mail")
    return drop, people


def figures(drop):
    return column(drop, "unmet"), report(drop).funnel


def test_an_erasure_leaves_the_counts_and_no_trace_of_the_person():
    drop, people = a_sale_with_history()
    for customer in people:
        erase_own_account(customer)
    demand.note_queued(people[0].pk, product_id=None, drop_id=drop.pk)  # It was still on its way.
    assert figures(drop) == ([1, 1], (0, 4, 0, 2, 2))
    assert not Interest.objects.filter(person__gt=0).exists()
    assert not Arrival.objects.exists()


def test_pruning_leaves_the_counts_and_after_a_year_no_names(time_machine):
    drop, (buyer, *_others) = a_sale_with_history()
    demand.note_source(buyer.pk, "bought", at=timezone.now().timestamp() - 60)
    before, start = figures(drop), timezone.now()
    for age, named in [(31, 4), (366, 0)]:
        time_machine.move_to(start + timedelta(days=age))
        prune()
        assert figures(drop) == before
        assert Interest.objects.filter(person__gt=0).values("person").distinct().count() == named
        assert [each.source for each in Arrival.objects.all()] == ["bought"]


def test_an_export_has_even_the_notes_that_still_wait():
    variant = make_variant(stock=0)
    customer = be_refused(variant)
    be_refused(variant)
    arrive(customer, "mail")
    document = export(Subject.of_accounts([customer]), for_staff=False)
    [interest], [visit] = document["interest_in_sales"], document["campaign_visits"]
    assert (interest["kind"], interest["variant"], visit["source"]) == (
        "refused",
        variant.pk,
        "mail",
    )


def test_pruning_takes_the_notes_of_a_sale_that_was_deleted(customer):
    kept, deleted = make_variant(), make_variant()
    for sale in (sale_of(kept), sale_of(deleted), {"product_id": None, "drop_id": 999}):
        demand.note_reminder(customer.pk, **sale)
    deleted.product.delete()
    tasks.write_down()
    prune()
    assert [each.product_id for each in Interest.objects.all()] == [kept.product_id]
