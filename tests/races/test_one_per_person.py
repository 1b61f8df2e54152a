import threading
from functools import partial

import pytest

from accounts.models import User
from orders import events
from orders.services import placing, reconcile_payments, settling, shared_limits
from tests.support.addresses import SEOUL
from tests.support.factories import make_product, make_variant
from tests.support.racing import in_background, lock_waiters, race, tally, wait_until
from tests.support.shopping import audit, expire, fresh, pay, place

SAME_MAILBOX = [("kim@example.com", "010-1111-1111"), ("Kim+2@example.com", "010-2222-2222")]
SAME_PHONE = [("kim@example.com", "010-1234-5678"), ("lee@example.com", "+82 10 1234 5678")]
BOTH = [("kim@example.com", "010-1234-5678"), ("Kim+2@example.com", "+82 10 1234 5678")]
MANY = [(f"kim+{number}@example.com", f"010-1234-56{number}") for number in range(10, 26)]


def order_at_once(people):
    product = make_product(limit_per_customer=1, limit_by=["email", "phone"])
    buy = partial(place, make_variant(stock=50, product=product))
    return tally(
        race(
            partial(buy, customer=User.objects.create_user(email), address=SEOUL | {"phone": phone})
            for email, phone in people
        )
    )


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("people", [SAME_MAILBOX, SAME_PHONE, BOTH, MANY])
def test_one_person_with_several_accounts_gets_one_order(people):
    assert order_at_once(people) == {"ok": 1, "limit_reached": len(people) - 1}
    assert audit() == []


@pytest.mark.usefixtures("alone")
def test_control_without_the_lock_on_their_details_they_get_two(monkeypatch):
    both_counted, insert = threading.Barrier(2), placing._insert
    monkeypatch.setattr(shared_limits, "lock_keys", lambda kind, keys: None)
    monkeypatch.setattr(placing, "_insert", lambda orders: (both_counted.wait(20), insert(orders)))
    assert order_at_once(BOTH) == {"ok": 2}


@pytest.mark.parametrize(("guarded", "status"), [(True, "expired"), (False, "paid")])
def test_late_money_waits_for_another_account_of_the_same_person(monkeypatch, guarded, status):
    if not guarded:
        monkeypatch.setattr(settling, "lock_shared_limits", lambda order: None)
    variant = make_variant(product=make_product(limit_per_customer=1, limit_by=["email"]))
    first, second = (User.objects.create_user(email) for email, _phone in SAME_MAILBOX)
    late = pay(place(variant, customer=first), "lost")
    expire(late)
    reconciling, record_placed = [], events.record_placed

    def reconcile_meanwhile(orders):
        record_placed(orders)
        reconciling.append(in_background(reconcile_payments))
        wait_until(lambda: reconciling[0].done() or lock_waiters())

    monkeypatch.setattr(events, "record_placed", reconcile_meanwhile)
    other_size = make_variant(product=variant.product)
    new = in_background(partial(place, other_size, customer=second)).result()
    reconciling[0].result()
    assert (fresh(late).status, new.status) == (status, "pending")
