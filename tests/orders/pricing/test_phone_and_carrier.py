"""A shipping method that requires a phone, and names its carrier."""

import pytest
from django.test import Client

from core.errors import Invalid
from orders import services
from orders.models import ShippingMethod
from shop.testing.factories import api_client, make_customer, make_staff, make_variant
from shop.testing.shopping import pay, place, ship
from tests.support.addresses import SEOUL
from tests.support.order_changes import redirect

REACHABLE = SEOUL | {"phone": "010-1234-5678"}


@pytest.fixture
def method(db):
    fields = {"name": "CJ", "price": 300, "requires_phone": True, "carrier": "CJ Logistics"}
    made = api_client(make_staff()).post("/api/v1/staff/shipping-methods/", fields, format="json")
    assert made.json().items() >= fields.items()
    return made.json()["id"]


def refused(call, *args, **kwargs):
    with pytest.raises(Invalid) as refusal:
        call(*args, **kwargs)
    return list(refusal.value.extra["errors"])


@pytest.mark.parametrize("address", [SEOUL, SEOUL | {"phone": "12"}])
def test_an_order_and_a_new_address_need_a_whole_number(method, address):
    variant = make_variant()
    assert refused(place, variant, address=address, shipping_method=method) == ["address.phone"]
    order = place(variant, address=REACHABLE, shipping_method=method)
    assert refused(redirect, order, address) == ["address.phone"]
    assert refused(redirect, pay(order), address) == ["address.phone"]
    assert refused(redirect, order, address, by_staff=True) == ["address.phone"]


def test_staff_can_correct_an_order_from_before_the_rule(method):
    ShippingMethod.objects.update(requires_phone=False)
    order = pay(place(make_variant(), address=SEOUL, shipping_method=method))
    ShippingMethod.objects.update(requires_phone=True)
    assert redirect(order, SEOUL | {"line2": "2층"}, by_staff=True).address["line2"] == "2층"


def test_checkout_asks_for_it(method):
    buyer, customer = Client(), make_customer()
    buyer.force_login(customer)
    buyer.post("/cart/line/", {"variant": make_variant().pk, "quantity": 1, "press": ""})

    def shown(**typed):
        return buyer.post("/checkout/", {"update": "", **typed}, follow=True).context

    assert shown(**SEOUL)["form"].fields["phone"].required
    post = ShippingMethod.objects.create(name="Post", price=900)
    page = shown(**SEOUL)
    assert (page["form"].fields["phone"].required, page["quote"]) == (False, None)
    assert "CJ needs a phone number" in page["problem"]
    assert [each.requires_phone for each in page["options"]] == [True, False]
    assert shown(**SEOUL, shipping_method=post.pk)["quote"].shipping == 900
    assert shown(**REACHABLE)["quote"].shipping == 300


def test_a_parcel_that_names_no_carrier_goes_by_that_of_its_method(method):
    one, other = (
        pay(place(make_variant(), address=REACHABLE, shipping_method=method)) for _ in range(2)
    )
    ship(one, "1")
    services.ship_order(order_id=other.pk, actor="ann", carrier="Hanjin")
    assert [each.shipments.get().carrier for each in (one, other)] == ["CJ Logistics", "Hanjin"]
