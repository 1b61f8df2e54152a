from functools import partial

import pytest

from accounts.models import User
from orders.limits.one_per_person import UnitsPerPerson
from orders.paying import outcomes
from shop.testing.factories import make_product, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, place
from tests.support.addresses import SEOUL
from tests.support.limit_races import late_money_against_an_order, let_two_count_unlocked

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
    let_two_count_unlocked(monkeypatch, UnitsPerPerson)
    assert order_at_once(BOTH) == {"ok": 2}


@pytest.mark.parametrize(("guarded", "status"), [(True, "expired"), (False, "paid")])
def test_late_money_waits_for_another_account_of_the_same_person(monkeypatch, guarded, status):
    if not guarded:
        monkeypatch.setattr(outcomes, "lock_limits", lambda order, occasion: None)
    variant = make_variant(product=make_product(limit_per_customer=1, limit_by=["email"]))
    first, second = (User.objects.create_user(email) for email, _phone in SAME_MAILBOX)
    assert late_money_against_an_order(monkeypatch, variant, first, second) == (status, "pending")
