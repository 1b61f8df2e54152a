"""Nobody gets an entry or a place that could not lead to an offer."""

from functools import partial

import pytest
from django.db.models import F

from accounts.errors import AccountClosed, AccountRequired
from accounts.models import User
from catalog.errors import NotOnSale
from catalog.models import Product
from catalog.services import add_variant
from core.errors import Invalid
from drops import services
from drops.models import Entry, Place
from drops.services import waitlists
from inventory.errors import OutOfStock
from orders.errors import LimitReached
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, cancel, pay, place
from tests.drops.test_waitlists import add_units
from tests.support.addresses import BERLIN, NEW_YORK
from tests.support.candidates import all_held, enter, join, open_raffle, run, serve, statuses
from tests.support.database import other_connection
from tests.support.racing import wait_for_lock_waiters


def kim_and_alias():
    return [User.objects.create(email=f"{name}@example.com") for name in ("kim", "kim+2")]


@pytest.fixture(params=["waitlist", "raffle"])
def apply_for(request):
    """Gives a call that joins the waitlist of a size with no free unit, or enters its raffle."""

    def prepare(variant):
        if request.param == "waitlist":
            return partial(join, variant)
        add_units(variant, 1)
        return partial(enter, open_raffle(variant), variant)

    return prepare


def test_someone_at_the_limit_is_refused(apply_for):
    variant, order = all_held(limit_per_customer=1)
    with pytest.raises(LimitReached):
        apply_for(variant)(pay(order).customer)
    assert (Entry.objects.count(), Place.objects.count(), audit()) == (0, 0, [])


def test_the_same_person_under_another_account_is_refused(apply_for):
    kim, alias = kim_and_alias()
    product = make_product(waitlist=True, limit_per_customer=1, limit_by=["email", "address"])
    place(variant := make_variant(stock=1, product=product), customer=kim, address=BERLIN)
    apply = apply_for(variant)
    for customer, address in [(alias, NEW_YORK), (make_customer(), BERLIN)]:
        with pytest.raises(LimitReached):
            apply(customer, address=address)
    assert apply(make_customer(), address=NEW_YORK).status == "waiting"


def test_closed_and_unverified_accounts_are_refused(apply_for):
    variant, _ = all_held()
    apply, customer = apply_for(variant), make_customer()
    User.objects.filter(pk=customer.pk).update(is_active=False)
    with pytest.raises(AccountClosed):
        apply(customer)
    Product.objects.update(buyers="verified")
    with pytest.raises(AccountRequired):
        apply(User.objects.create(email="new@example.com"))


def test_an_open_offer_is_not_held_against_the_place_that_it_came_from():
    variant, order = all_held(limit_per_customer=1)
    waiter = join(variant)
    cancel(order)
    serve()
    assert join(variant, waiter.customer).status == "offered"


def test_one_person_has_no_more_places_than_they_may_buy():
    variant, order = all_held(limit_per_customer=1, limit_by=["email"])
    kim, alias = kim_and_alias()
    assert join(variant, kim) == join(variant, kim)
    with pytest.raises(LimitReached):
        join(variant, alias)
    services.leave_waitlist(customer=kim, variant_id=variant.pk)
    waiter = join(variant, alias)
    cancel(order)
    serve()
    assert statuses([waiter]) == ["offered"]
    assert [each.person_keys for each in Place.objects.all()] == [[], []]


@pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])
def test_two_accounts_of_one_person_that_join_at_once_get_one_place(monkeypatch, guarded):
    if not guarded:
        monkeypatch.setattr(waitlists, "lock_keys", lambda kind, names: None)
    variant, _ = all_held(limit_per_customer=1, limit_by=["email"])
    calls = [partial(join, variant, each) for each in kim_and_alias()]
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock FOR UPDATE")
        joins = in_background(partial(race, calls))
        wait_for_lock_waiters(2)
    assert tally(joins.result()) == ({"ok": 1, "limit_reached": 1} if guarded else {"ok": 2})


def test_a_size_with_no_stock_takes_entries_only_once_it_has_some():
    raffle = open_raffle(variant := make_variant(stock=0))
    with pytest.raises(OutOfStock):
        enter(raffle, variant)
    add_units(variant, 1)
    assert enter(raffle, variant).status == "waiting"


def test_a_size_that_is_all_held_takes_entries_since_what_comes_back_is_the_raffles():
    variant, _ = all_held()
    assert enter(open_raffle(variant), variant).status == "waiting"


def test_what_is_not_counted_is_not_raffled():
    with pytest.raises(Invalid, match="everybody would win"):
        open_raffle(make_variant(stock=None))
    raffle = open_raffle(make_variant(options={"Size": "S"}))
    new = {"options": {"Size": "L"}, "price": 100, "stock": None}
    with pytest.raises(Invalid):
        enter(raffle, add_variant(product_id=raffle.product_id, actor="staff", **new))


def test_a_raffle_takes_no_entries_after_the_sales_end_and_is_called_off():
    raffle = open_raffle(variant := make_variant())
    entry = enter(raffle, variant)
    Product.objects.update(sale_ends_at=F("created_at"))
    with pytest.raises(NotOnSale, match="ended"):
        enter(raffle, variant)
    run(raffle)
    assert (raffle.is_called_off, statuses([entry]), audit()) == (True, ["lost"], [])
