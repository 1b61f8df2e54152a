"""A paid order's new address is judged by what it alone changes."""

import pytest

from core.errors import Invalid
from orders import services
from orders.errors import PriceChanged
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_variant
from shop.testing.shopping import audit, fresh, pay, place
from tests.support.addresses import BERLIN, JEJU, SEOUL, without

BUDAPEST = BERLIN | {"city": "Budapest", "postal_code": "1051", "country": "HU"}
NICOSIA = BERLIN | {"city": "Nicosia", "postal_code": "1010", "country": "CY"}
NEXT_DOOR = BERLIN | {"postal_code": "10115"}


@pytest.fixture
def method(db):
    for country, percent in [("DE", 19), ("CY", 19), ("HU", 27)]:
        TaxRate.objects.create(country=country, percent=percent, included=True)
    return with_island(ShippingMethod.objects.create(name="Post", price=500))


def with_island(method):
    method.surcharges.create(country="KR", postal_from="63000", postal_to="63644", amount=300)
    return method


def paid(address, method, **variant):
    return pay(place(make_variant(**variant), address=address, shipping_method=method.pk))


def move(order, address):
    services.change_order_address(customer=order.customer, order_id=order.pk, address=address)
    return fresh(order)


def test_another_included_tax_is_refused_though_the_total_is_the_same(method):
    order = paid(BERLIN, method)
    with pytest.raises(PriceChanged, match="tax"):
        move(order, BUDAPEST)
    with pytest.raises(PriceChanged):
        services.change_order_address_as_staff(order_id=order.pk, address=BUDAPEST, actor="staff")
    assert move(order, NICOSIA).address == NICOSIA
    assert audit() == []


@pytest.mark.parametrize(
    "since",
    [
        lambda method: method.delete(),
        lambda method: ShippingMethod.objects.update(price=900),
        lambda method: ShippingMethod.objects.update(countries=["KR"]),
        lambda method: method.weight_bands.create(up_to_grams=1, price=100),
        lambda method: TaxRate.objects.update(percent=21, included=False),
    ],
    ids=["deleted", "dearer", "withdrawn", "lighter", "new rate"],
)
def test_a_postal_code_is_corrected_whatever_the_shop_has_changed_since(method, since):
    order = paid(BERLIN, method, weight_grams=500)
    since(method)
    moved = move(order, NEXT_DOOR)
    assert (moved.address, moved.total, moved.tax) == (NEXT_DOOR, order.total, order.tax)


def test_a_cheaper_method_does_not_hide_a_surcharge(method):
    order = paid(SEOUL, method)
    ShippingMethod.objects.update(price=200)
    with pytest.raises(PriceChanged) as refusal:
        move(order, JEJU)
    assert refusal.value.extra["total"] == order.total + 300


def test_without_its_method_an_order_goes_to_no_island_and_no_other_country(method):
    order = paid(SEOUL, method)
    method.delete()
    with pytest.raises(Invalid):
        move(order, BERLIN | {"country": "FR"})
    with_island(ShippingMethod.objects.create(name="Courier", price=900))
    with pytest.raises(PriceChanged):
        move(order, JEJU)


def test_the_name_on_an_address_that_would_now_be_refused_can_be_corrected(method):
    vague = without(BERLIN, "postal_code")
    order = paid(vague, method)
    TaxRate.objects.create(country="DE", postal_prefix="27498", percent=0)
    assert move(order, vague | {"name": "Joe"}).address["name"] == "Joe"
    assert move(order, BERLIN).address == BERLIN


def by_distance(basket, methods):
    return {each.id: 900 if basket.address["postal_code"] > "5" else 700 for each in methods}


def test_a_shops_own_prices_are_compared_at_both_addresses(method, settings):
    order = paid(BERLIN, method)
    settings.SHOP_SHIPPING_CALCULATOR = f"{__name__}.by_distance"
    assert move(order, NEXT_DOOR).address == NEXT_DOOR
    with pytest.raises(PriceChanged) as refusal:
        move(order, BERLIN | {"postal_code": "80331"})
    assert refusal.value.extra["total"] == order.total + 200
