import threading
from functools import partial

import pytest

from accounts.models import User
from orders.services import placing, shared_limits
from tests.support.addresses import SEOUL
from tests.support.factories import make_product, make_variant
from tests.support.racing import race, tally
from tests.support.shopping import audit, place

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
