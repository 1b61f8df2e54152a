from itertools import count

import pytest
from django.db import transaction

from accounts.models import User
from catalog.services import update_product
from core.errors import Invalid
from orders.errors import LimitReached
from orders.limits import lock_limits, require_within_limits
from orders.limits.base import Occasion
from orders.models import OrderIdentity
from orders.placing.batch import place_orders
from orders.services import reconcile_payments
from shop.testing.factories import api_client, make_customer, make_product, make_variant
from shop.testing.racing import tally
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place, post_order
from tests.support.addresses import BERLIN, NEW_YORK, SEOUL
from tests.support.batching import request_for
from tests.support.guests import place_as_guest

_tags = count(1)


def kim():
    return User.objects.create(email=f"kim+{next(_tags)}@example.com")


def limited(*limit_by, limit=1, **fields):
    product = make_product(limit_per_customer=limit, limit_by=list(limit_by), **fields)
    return make_variant(product=product)


def move(order, address):
    with transaction.atomic():
        order.address = address
        lock_limits(order, Occasion.NEW_ADDRESS)
        require_within_limits(order, Occasion.NEW_ADDRESS)
        order.save_changes(address=address)


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("phone", SEOUL | {"phone": "010-1234-5678"}, BERLIN | {"phone": "+82 10 1234 5678"}),
        ("address", NEW_YORK, NEW_YORK | {"name": "Bo", "line1": "350  FIFTH avenue."}),
    ],
)
def test_another_spelling_is_the_same_person(kind, first, second):
    variant = limited(kind)
    place(variant, address=first)
    refusal = post_order(api_client(make_customer()), variant, address=second)
    assert (refusal.status_code, refusal.json()["code"]) == (409, "limit_reached")


def test_only_the_chosen_details_and_the_same_product_count():
    variant = limited("email")
    place(limited("email"), customer=kim())
    place(variant, address=BERLIN)
    assert place(variant, customer=kim(), address=BERLIN).pk


def test_units_add_up_over_accounts_and_sizes_until_one_is_cancelled():
    small = limited("email", limit=3)
    large, second = make_variant(product=small.product), kim()
    first = place((small, 2), customer=kim())
    place(large, customer=second)
    with pytest.raises(LimitReached, match="3 a person"):
        place(large, customer=second)
    cancel(first)
    assert place((large, 2), customer=second).pk


def test_one_batch_counts_its_own_orders():
    variant = limited("email")
    requests = [request_for(variant, customer=each) for each in (kim(), make_customer(), kim())]
    assert [tally([each]) for each in place_orders(requests)] == [
        {"ok": 1},
        {"ok": 1},
        {"limit_reached": 1},
    ]


def test_a_retry_gets_its_order():
    variant, customer = limited("email"), kim()
    assert place(variant, customer=customer, key="k") == place(variant, customer=customer, key="k")


def test_guests_count_by_the_address_they_type():
    variant = limited("email", buyers="anyone")
    place_as_guest(variant, email="k.im@gmail.com")
    with pytest.raises(LimitReached):
        place_as_guest(variant, email="Kim+2@googlemail.com")


@pytest.mark.parametrize(
    ("kind", "address", "field"), [("address", None, "address"), ("phone", BERLIN, "address.phone")]
)
def test_the_details_are_required(kind, address, field):
    with pytest.raises(Invalid) as refusal:
        place(limited(kind), address=address)
    assert list(refusal.value.extra["errors"]) == [field]


def test_orders_from_before_the_setting_count():
    variant = limited()
    place(variant, customer=kim())
    assert not OrderIdentity.objects.exists()
    update_product(product_id=variant.product_id, limit_by=["email"])
    with pytest.raises(LimitReached):
        place(variant, customer=kim())


def test_a_new_address_is_checked_and_frees_the_old_one():
    variant = limited("address")
    place(variant, address=BERLIN)
    order = place(variant, address=NEW_YORK)
    with pytest.raises(LimitReached):
        move(order, BERLIN)
    move(order, SEOUL)
    with pytest.raises(LimitReached):
        place(variant, address=SEOUL)
    assert place(variant, address=NEW_YORK).pk


@pytest.mark.parametrize(
    ("other", "outcome"), [(kim, ("expired", 1000)), (make_customer, ("paid", 0))]
)
def test_late_money_is_refunded_if_the_same_person_has_ordered_since(other, outcome):
    variant = limited("email")
    late = pay(place(variant, customer=kim()), "lost")
    expire(late)
    place(variant, customer=other())
    reconcile_payments()
    assert (fresh(late).status, fresh(late).refunded) == outcome
    assert audit() == []
