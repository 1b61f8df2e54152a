"""What staff did stays on record after their erasure, under no address that they ever had."""

from datetime import date

import pytest

from accounts.models import User
from accounts.services import change_email
from orders import services
from orders.models import ShipDateChange
from privacy.erasing import erase_accounts
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import pay, place
from tests.privacy.people import EMAIL, OLD_EMAIL, STAFF, traces


@pytest.fixture
def clerk():
    return User.objects.create(email=OLD_EMAIL, is_staff=True)


def pack_an_order(clerk):
    order = pay(place(make_variant()))
    services.pack_order(order_id=order.pk, actor=clerk.email)
    return order


def test_entries_under_an_earlier_address_are_renamed_too(clerk):
    order = pack_an_order(clerk)
    moved = {"product": make_product(), "ships_on": date.max, "notify": False}
    ShipDateChange.objects.create(**moved, actor=clerk.email)
    change_email(user=clerk, email=EMAIL)
    erase_accounts([clerk], actor=STAFF)
    assert traces() == set()
    assert order.timeline.last().actor == f"Former staff {clerk.pk}"


def test_an_address_that_a_colleague_took_over_keeps_naming_the_colleague(clerk):
    change_email(user=clerk, email=EMAIL)
    order = pack_an_order(User.objects.create(email=OLD_EMAIL, is_staff=True))
    erase_accounts([clerk], actor=STAFF)
    assert order.timeline.last().actor == OLD_EMAIL
