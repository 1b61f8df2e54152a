"""An import that has read its batch, while someone in that batch leaves or is erased."""

import pytest

from accounts.models import User
from audience.models import Contact
from audience.unsubscribing import unsubscribe
from privacy.erasing import erase_by_email
from shop.testing.factories import make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import pay, place
from spreadsheets.customers import saving
from tests.spreadsheets.test_customers import SHOPIFY, bring, mailable, statuses
from tests.support.database import other_connection
from tests.support.racing import lock_waiters, wait_until

ZOE = "zoe@example.com"


def import_around(monkeypatch, call):
    """`call` goes as far as it can between the batch's reading and its writing."""
    plan, started = saving._plan, []

    def plan_and_wait(*arguments):
        outcomes = plan(*arguments)
        if not started:
            started.append(in_background(call))
            wait_until(lambda: started[0].done() or lock_waiters())
        return outcomes

    monkeypatch.setattr(saving, "_plan", plan_and_wait)
    bring(SHOPIFY)
    return started[0].result(20)


@pytest.mark.parametrize("is_guarded", [True, False])
def test_a_known_person_unsubscribes(monkeypatch, is_guarded):
    Contact.objects.create(email=ZOE)
    if not is_guarded:
        monkeypatch.setattr(saving, "_locked_contacts", saving._contacts)
    import_around(monkeypatch, lambda: unsubscribe(email=ZOE))
    assert ("zoe" not in mailable()) == is_guarded


def test_an_unknown_person_unsubscribes(monkeypatch):
    import_around(monkeypatch, lambda: unsubscribe(email=ZOE))
    assert (statuses()["zoe"], mailable()) == ("unsubscribed", {"di"})


@pytest.mark.parametrize("is_guarded", [True, False])
def test_a_person_is_erased(monkeypatch, is_guarded):
    User.objects.create(email=ZOE)
    if not is_guarded:
        monkeypatch.setattr(saving, "lock_out_erasures", lambda: None)
    assert import_around(monkeypatch, lambda: erase_by_email(email=ZOE, actor="ann")).pk
    assert ("zoe" not in statuses()) == is_guarded


def test_an_order_does_not_wait_for_a_batch(monkeypatch):
    variant, buyer = make_variant(), User.objects.create(email=ZOE)
    insert = saving.insert_all
    paid = []

    def insert_and_buy(records, **options):
        insert(records, **options)
        paid.append(in_background(lambda: pay(place(variant, customer=buyer))).result(20))

    monkeypatch.setattr(saving, "insert_all", insert_and_buy)
    bring(SHOPIFY)
    assert [order.status for order in paid] == ["paid", "paid"]


def test_a_batch_gives_way_to_a_held_row_and_goes_again(monkeypatch):
    Contact.objects.create(email=ZOE)
    lock, tries = saving.lock_out_erasures, []
    monkeypatch.setattr(saving, "lock_out_erasures", lambda: tries.append(lock()))
    with other_connection() as other:
        other.execute("SELECT FROM audience_contact FOR UPDATE")
        importing = in_background(lambda: bring(SHOPIFY))
        wait_until(lambda: len(tries) > 1)
    assert importing.result(20).counts["subscribed"] == 2


def test_two_imports_add_each_person_once():
    reports = race([lambda: bring(SHOPIFY)] * 2)
    assert sorted(report.counts["new"] for report in reports) == [0, 3]
