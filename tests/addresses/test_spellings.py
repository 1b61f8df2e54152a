"""Real addresses are accepted however they are written, and one door counts once."""

import pytest

from addresses import address_lines, address_problems
from addresses.forms import AddressForm
from orders import services
from orders.limits.identities import identities_of
from orders.models import Order, TaxRate
from shop.testing.factories import make_variant
from shop.testing.shopping import fresh, pay, place, post, post_order
from tests.storefront.test_checkout import at_checkout, signed_in
from tests.support.addresses import BERLIN, HONG_KONG, NEW_YORK, SEOUL, without
from tests.support.guests import EMAIL

GWANGJU = SEOUL | {"region": "전남광주통합특별시", "city": "서구", "postal_code": "61945"}
YEOSU = GWANGJU | {"city": "여수시", "postal_code": "59675"}
DOUBTED = NEW_YORK | {"region": "NJ"}


def at(country, code):
    return BERLIN | {"country": country, "postal_code": code}


@pytest.mark.parametrize(
    ("address", "stored"),
    [
        (at("LV", "1010"), "LV-1010"),
        (at("LV", "lv 1010"), "LV-1010"),
        (at("DE", "DE-20095"), "20095"),
        (at("DE", "D-20095"), "20095"),
        (at("AT", "A-1010"), "1010"),
        (at("NL", "NL-1012 AB"), "1012 AB"),
        (at("GB", "GB-E1 4NS"), "E1 4NS"),
        (at("JE", "JE2 3AB"), "JE2 3AB"),
        (at("AD", "500"), "AD500"),
        (at("PL", "00950"), "00950"),
        (NEW_YORK | {"postal_code": "100012062"}, "100012062"),
        (NEW_YORK | {"region": "TN", "postal_code": "42223"}, "42223"),
        (GWANGJU, "61945"),
        (YEOSU | {"region": "전남광주"}, "59675"),
        (GWANGJU | {"region": "광주광역시"}, "61945"),
    ],
)
def test_a_real_address_is_accepted(address, stored):
    assert address_problems(address) == {}
    form = AddressForm(address)
    assert form.is_valid()
    assert form.address["postal_code"] == stored
    assert stored in " ".join(address_lines(address))


def test_each_spelling_pays_the_same_tax(staff_api):
    for country, prefix in [("LV", "10"), ("AT", "A-10"), ("DE", "200")]:
        body = {"country": country, "postal_prefix": prefix, "percent": 10}
        assert post(staff_api, "staff/tax-rates/", body).status_code == 201
    for code in ["LV 1010", "LV LV-1010", "AT 1010", "AT A-1010", "DE DE-20095"]:
        assert place(make_variant(), address=at(*code.split())).tax == 100, code


def test_a_merged_region_has_the_rates_of_its_old_and_new_names():
    TaxRate.objects.create(country="KR", region="광주광역시", percent=1)
    TaxRate.objects.create(country="KR", region="전남광주통합특별시", percent=2)
    addresses = [GWANGJU, YEOSU, YEOSU | {"region": "전라남도"}]
    assert [place(make_variant(), address=each).tax for each in addresses] == [10, 20, 20]


@pytest.mark.parametrize("strict", [False, True])
def test_a_buyer_confirms_a_doubted_address_and_staff_still_see_the_doubt(
    settings, staff_api, strict
):
    settings.SHOP_STRICT_ADDRESSES = strict
    TaxRate.objects.create(country="US", percent=10)
    tab = at_checkout().press("Review order", **DOUBTED, email=EMAIL)
    assert ("This code is not in NJ." in tab.text, "Place order" in tab.text) == (True, False)
    tab.tick("confirmed").press("Review order").press("Place order and pay $11.00")
    seen = staff_api.get(f"/api/v1/staff/orders/{Order.objects.get(status='paid').pk}/").json()
    assert (seen["address"]["postal_code"], seen["address"]["confirmed"]) == ("10001", True)
    assert list(seen["address_problems"]) == ["postal_code"]


def test_a_tick_does_not_carry_over_to_another_code(customer):
    tab = signed_in(customer).open("/address/").press("Save address", **DOUBTED)
    tab.tick("confirmed").press("Save address", postal_code="1")
    assert "Enter a code like" in tab.text
    assert ("confirmed" in tab.fields, services.get_saved_address(customer=customer)) == (
        False,
        None,
    )


def test_a_confirmed_address_is_not_asked_about_again(customer):
    TaxRate.objects.create(country="US", percent=10)
    tab = signed_in(customer).open("/address/").press("Save address", **DOUBTED)
    assert "Your address is saved" in tab.tick("confirmed").press("Save address").text
    at_checkout(tab=tab).press("Place order and pay $11.00")
    assert Order.objects.get().address["region"] == "NJ"


def test_a_paid_orders_new_address_can_be_confirmed(customer):
    order = pay(place(make_variant(), customer=customer, address=NEW_YORK))
    tab = signed_in(customer).open(f"/orders/{order.pk}/address/")
    tab.press("Save address", region="NJ").tick("confirmed").press("Save address")
    assert fresh(order).address["region"] == "NJ"


def test_a_strict_api_takes_a_confirmed_address_but_not_one_with_a_gap(api, settings):
    settings.SHOP_STRICT_ADDRESSES = True
    variant, yes = make_variant(), {"confirmed": True}
    addresses = [DOUBTED, DOUBTED | yes, without(NEW_YORK, "postal_code") | yes]
    assert [post_order(api, variant, address=a).status_code for a in addresses] == [400, 201, 400]


def door(address):
    return identities_of(None, address)["address"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"line1": "1/23 Test Street"}, {"line1": "12/3 Test Street"}),
        ({"line1": "1-23 Test Street"}, {"line1": "123 Test Street"}),
        ({"line1": "Road 1", "line2": "23"}, {"line1": "Road 12", "line2": "3"}),
    ],
)
def test_other_numbers_are_another_door(one, other):
    assert door(NEW_YORK | one) != door(NEW_YORK | other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (NEW_YORK, NEW_YORK | {"postal_code": "10001-2062"}),
        (NEW_YORK, NEW_YORK | {"postal_code": "100012062"}),
        (BERLIN, at("DE", "D-10119")),
        (BERLIN, at("DE", "10119 x")),
        (at("LV", "1010"), at("LV", "LV-1010")),
        (at("TW", "100"), at("TW", "100-008")),
        (at("AR", "1425"), at("AR", "C1425DKE")),
        (HONG_KONG, HONG_KONG | {"postal_code": "000000"}),
        (BERLIN | {"line1": "1/23 Test Street"}, BERLIN | {"line1": "1 - 23, test street"}),
        (BERLIN | {"line1": "Road 1a"}, BERLIN | {"line1": "Road 1", "line2": "A"}),
    ],
)
def test_another_spelling_is_the_same_door(one, other):
    assert door(one) == door(other)
