import pytest

from core.errors import OrderRefused
from core.models import Event
from orders.errors import LimitReached
from orders.models import ShippingMethod
from shop.testing.factories import api_client, counters, make_customer, make_product, make_variant
from shop.testing.shopping import audit, cancel, expire, fresh, lapse, pay, place, post
from tests.support.addresses import BERLIN, OREGON
from tests.support.held_offers import charge_for_delivery, offer

pytestmark = pytest.mark.usefixtures("db")


@pytest.fixture
def methods(db):
    return charge_for_delivery()


@pytest.fixture
def won(methods, customer):
    return offer(make_variant(), customer)


def patch(api, order, address=BERLIN, **body):
    return api.patch(f"/api/v1/orders/{order.pk}/", {"address": address, **body})


def test_an_offer_is_paid_only_once_it_has_an_address(api, won):
    assert api.get(f"/api/v1/orders/{won.pk}/").json()["needs_address"]
    early = post(api, f"orders/{won.pk}/pay/", {"token": "ok"})
    assert (early.status_code, list(early.json()["errors"])) == (400, ["address"])

    shown = patch(api, won).json()

    assert (shown["shipping_method_name"], shown["needs_address"]) == ("Post", False)
    assert (shown["shipping"], shown["tax"], shown["total"]) == (500, 150, 1650)
    assert fresh(won).expires_at == won.expires_at
    assert [payment.amount for payment in pay(won).payments] == [1650]
    assert audit() == []


def test_another_address_keeps_the_method_and_replaces_the_tax(api, customer, methods):
    order = place(make_variant(), customer=customer, address=BERLIN, shipping_method=methods[1].pk)

    shown = patch(api, order, OREGON).json()

    assert (shown["shipping"], shown["tax"], shown["total"]) == (900, 0, 1900)
    assert [(line.tax, line.total) for line in fresh(order).items] == [(0, 1000)]
    assert audit() == []


def test_a_repeated_change_is_recorded_once(api, won):
    assert [patch(api, won).status_code for _ in range(2)] == [200, 200]
    assert won.timeline.count() == 1
    assert Event.objects.filter(topic="order.updated").count() == 1


def test_a_total_of_nothing_completes_the_order(api, customer):
    ShippingMethod.objects.create(name="Free", price=0)
    order = offer(variant := make_variant(price=0), customer)
    assert not order.is_paid

    assert patch(api, order).json()["status"] == "paid"
    assert counters(variant) == (10, 0, 1, 0)
    assert audit() == []


@pytest.mark.parametrize("end", [cancel, lapse, expire])
def test_an_order_that_has_ended_does_not_change(api, won, end):
    patch(api, won)
    end(won)

    assert patch(api, won, OREGON).json()["code"] == "wrong_state"
    assert fresh(won).address == BERLIN


def test_a_paid_order_moves_only_where_its_total_stays_the_same(api, won):
    patch(api, won)
    pay(won)

    refusal = patch(api, won, OREGON).json()
    assert (refusal["code"], refusal["total"]) == ("price_changed", 1500)
    assert fresh(won).address == BERLIN

    next_door = {**BERLIN, "line1": "Torstraße 2", "postal_code": "10115"}
    shown = patch(api, won, next_door).json()
    assert (shown["address"]["line1"], shown["total"]) == ("Torstraße 2", 1650)
    assert audit() == []


def test_bad_input_and_other_customers_change_nothing(api, won):
    ShippingMethod.objects.update(countries=["DE"])

    assert patch(api, won, None).status_code == 400
    assert patch(api, won, OREGON).status_code == 400
    assert patch(api, won, shipping_method=10**9).status_code == 400
    assert patch(api_client(make_customer()), won).status_code == 404
    assert fresh(won).needs_address


def refuse_oregon(draft):
    if draft.address["country"] == "US":
        raise OrderRefused


def test_the_shops_own_rules_see_the_new_address(api, won, settings):
    settings.SHOP_ORDER_RULES = [f"{__name__}.refuse_oregon"]

    assert patch(api, won, OREGON).json()["code"] == "order_refused"
    assert patch(api, won, BERLIN).status_code == 200


def test_the_limit_follows_the_order_to_its_new_address(api, customer):
    variant = make_variant(product=make_product(limit_per_customer=1, limit_by=["address"]))
    patch(api, place(variant, customer=customer, address=OREGON), BERLIN)

    assert place(variant, address=OREGON).status == "pending"
    with pytest.raises(LimitReached):
        place(variant, address=BERLIN)


def test_a_phone_that_the_limit_counts_by_is_required(api, customer):
    product = make_product(limit_per_customer=1, limit_by=["phone"])
    address = {**BERLIN, "phone": "030 123456"}
    order = place(make_variant(product=product), customer=customer, address=address)

    assert list(patch(api, order).json()["errors"]) == ["address.phone"]


def test_an_order_cannot_move_to_an_address_that_has_used_the_limit(api, customer):
    variant = make_variant(product=make_product(limit_per_customer=1, limit_by=["address"]))
    place(variant, address=BERLIN)
    order = place(variant, customer=customer, address=OREGON)

    assert patch(api, order).json()["code"] == "limit_reached"
    assert fresh(order).address == OREGON
