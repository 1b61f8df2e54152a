import subprocess
import sys

import pytest
from django.template.loader import render_to_string
from django.utils import translation

from addresses import address_fields, address_lines, address_problems, international_phone
from addresses.countries import country_names
from addresses.forms import AddressForm
from addresses.library import rules_for
from addresses.places import region_key
from orders import services
from orders.models import Order
from shop.testing.factories import api_client, make_customer, make_staff, make_variant
from shop.testing.shopping import post, post_order
from tests.support.addresses import BERLIN, HONG_KONG, NEW_YORK, SEOUL, without


def test_each_country_has_its_own_fields_labels_and_order():
    def labels(country):
        return [field.label for field in address_fields(country)][3:]

    assert labels("US") == ["City", "State", "ZIP code"]
    assert labels("DE") == ["Postal code", "City"]
    assert labels("HK") == ["District", "Area"]
    assert labels("SG") == ["Postal code"]
    state = address_fields("US")[4]
    assert (state.autocomplete, state.required) == ("address-level1", True)
    assert ("NY", "New York") in state.choices


def test_a_reader_of_the_countrys_language_gets_its_own_order_and_names():
    assert ("서울특별시", "Seoul") in address_fields("KR")[4].choices
    with translation.override("ko"):
        fields = address_fields("KR")
        assert country_names()["KR"] == "대한민국"
    assert [field.name for field in fields[:3]] == ["region", "city", "line1"]
    assert ("서울특별시", "서울") in fields[0].choices


def test_every_countrys_form_can_be_filled_in_and_printed():
    for country in country_names():
        rules = rules_for(country)
        assert all(rules.find_region(region.code) == region for region in rules.regions), country
        typed = {"name": "Ann", "line1": "1 Road", "city": "Town", "country": country}
        # The library's example for Russia lies in none of its regions.
        typed["postal_code"] = "656000" if country == "RU" else rules.postal_example
        regions = [region.code for region in rules.regions] or ["Shire"]
        forms = (AddressForm({**typed, "region": region}) for region in regions)
        form = next((form for form in forms if form.is_valid()), None)
        assert form, country
        printed = "\n".join(address_lines(form.address))
        assert all(form.address.get(name, "") in printed for name in typed.keys() - {"country"})


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        (NEW_YORK, []),
        (HONG_KONG, []),
        (SEOUL, []),
        (without(NEW_YORK, "postal_code", "region"), ["region", "postal_code"]),
        (without(HONG_KONG, "region"), ["region"]),
        ({**HONG_KONG, "postal_code": "000000"}, []),
        ({**NEW_YORK, "postal_code": "10001-1234", "region": "new york"}, []),
        ({**NEW_YORK, "postal_code": "1000"}, ["postal_code"]),
        ({**NEW_YORK, "postal_code": "97201"}, ["postal_code"]),
        ({**NEW_YORK, "region": "Narnia"}, ["region"]),
        ({**SEOUL, "region": "강원특별자치도", "postal_code": "24266"}, []),
        ({**BERLIN, "country": "CH", "postal_code": "ch-8001"}, []),
        ({**BERLIN, "country": "GB", "postal_code": "sw1a1aa"}, []),
        ({**BERLIN, "country": "SE", "postal_code": "114 55"}, []),
        ({**BERLIN, "country": "../all"}, ["country"]),
    ],
)
def test_problems_are_named_field_by_field(address, fields):
    assert list(address_problems(address)) == fields


@pytest.mark.parametrize(
    ("country", "spellings"),
    [
        ("US", ["NY", "ny", "New York", " NEW  YORK ", "N.Y.", "US-NY"]),
        ("CA", ["QC", "Quebec", "Québec"]),
        ("KR", ["제주특별자치도", "제주", "Jeju-do", "jeju"]),
        ("IE", ["Co. Dublin", "Dublin", "County Dublin"]),
        ("DE", ["Thüringen", "thuringen"]),
    ],
)
def test_a_region_is_the_same_however_it_is_spelt(country, spellings):
    [key] = {region_key(country, spelling) for spelling in spellings}
    assert key not in {"", region_key(country, "Oregon")}


@pytest.mark.parametrize(
    ("address", "lines"),
    [
        (NEW_YORK, ["Ann Lee", "350 Fifth Avenue", "New York, NY 10001", "United States"]),
        (
            without(NEW_YORK, "region"),
            ["Ann Lee", "350 Fifth Avenue", "New York 10001", "United States"],
        ),
        (
            {**BERLIN, "line2": "Hof 2"},
            ["Jo Roth", "Torstraße 1", "Hof 2", "10119 Berlin", "Germany"],
        ),
        ({**BERLIN, "region": "BE"}, ["Jo Roth", "Torstraße 1", "10119 Berlin", "BE", "Germany"]),
        (SEOUL, ["서울특별시 중구", "세종대로 110", "김민지", "04524", "South Korea"]),
        (
            {**SEOUL, "name": "Kim", "line1": "110 Sejong-daero", "city": "Jung-gu"},
            ["Kim", "110 Sejong-daero", "Jung-gu", "Seoul", "04524", "South Korea"],
        ),
    ],
)
def test_an_address_is_printed_in_its_countrys_order(address, lines):
    assert address_lines(address) == lines


def test_a_printed_address_is_text():
    html = render_to_string("orders/address.html", {"address": {**BERLIN, "name": "<b>%Z</b>"}})
    assert "&lt;b&gt;%Z&lt;/b&gt;<br>Torstraße 1" in html


def test_a_phone_is_read_in_the_addresss_country():
    assert international_phone("010-1234-5678", "KR") == "+821012345678"
    assert international_phone("+82 10 1234 5678", "US") == "+821012345678"
    assert international_phone("555-0100", "US") is None
    assert international_phone("call me", "AQ") is None


def test_the_form_refuses_what_the_post_cannot_use():
    form = AddressForm({**without(NEW_YORK, "postal_code", "region"), "phone": "12"})
    assert set(form.errors) == {"region", "postal_code", "phone"}
    assert AddressForm(HONG_KONG).is_valid()
    assert list(AddressForm(HONG_KONG, require_phone=True).errors) == ["phone"]
    assert list(AddressForm(BERLIN, countries=["US", "CA"]).errors) == ["country"]


def test_the_form_preselects_the_only_country():
    html = str(AddressForm(countries=["US"], initial={"country": "DE", "region": "new york"}))
    assert '<option value="US" selected>' in html
    assert '<option value="NY" selected>' in html
    assert 'autocomplete="postal-code"' in html
    assert AddressForm(countries=["US", "CA"]).country == ""


def test_the_form_keeps_what_was_typed_before_the_country_was_chosen():
    form = AddressForm({**NEW_YORK, "region": "new york"})
    assert form.is_valid()
    assert form.address == NEW_YORK
    assert "region" not in AddressForm(initial=BERLIN).fields
    assert AddressForm(initial={**BERLIN, "region": "Berlin"})["region"].value() == "Berlin"


def test_an_unusable_address_is_stored_as_sent_and_marked_for_staff(api):
    sent = {**without(NEW_YORK, "postal_code"), "region": "new york", "phone": "12"}
    order = post_order(api, make_variant(), address=sent).json()
    assert Order.objects.get().address == sent
    packer = api_client(make_staff(["orders.fulfil_order"]))
    seen = packer.get(f"/api/v1/staff/orders/{order['id']}/").json()
    assert seen["address_problems"] == {"postal_code": "This field is required."}


def test_a_strict_shop_refuses_it_naming_the_fields_but_still_answers_a_retry(api, settings):
    variant, bad = make_variant(), without(NEW_YORK, "postal_code", "region")
    assert post_order(api, variant, address=bad, key="before").status_code == 201
    settings.SHOP_STRICT_ADDRESSES = True
    refused = post_order(api, variant, address=bad)
    assert refused.status_code == 400
    assert list(refused.json()["errors"]) == ["address.region", "address.postal_code"]
    assert post_order(api, variant, address=HONG_KONG).status_code == 201
    assert post_order(api, variant, address=bad, key="before").status_code == 200


def test_a_city_is_required_only_where_the_country_has_one(api):
    variant = make_variant()
    errors = post_order(api, variant, address=without(BERLIN, "city", "name")).json()["errors"]
    assert list(errors) == ["address.name", "address.city"]
    assert post_order(api, variant, address=HONG_KONG).json()["address"]["city"] == ""


def test_a_customer_saves_replaces_and_forgets_an_address(api, customer, settings):
    url = "/api/v1/address/"
    assert api.get(url).status_code == 404
    for address in [BERLIN, NEW_YORK]:
        assert api.put(url, address).status_code == 200
    assert api.get(url).json() == {**NEW_YORK, "line2": None, "phone": None}
    assert api_client(make_customer()).get(url).status_code == 404
    settings.SHOP_STRICT_ADDRESSES = True
    assert list(api.put(url, without(BERLIN, "postal_code")).json()["errors"]) == ["postal_code"]
    assert services.get_saved_address(customer=customer) == NEW_YORK
    assert [api.delete(url).status_code for _ in range(2)] == [204, 204]
    assert services.get_saved_address(customer=customer) is None


def test_a_note_and_metadata_come_back_and_are_part_of_the_request(api, staff_api):
    variant, extras = make_variant(), {"note": "Ring twice", "metadata": {"a": [1, "\\u0000"]}}
    order = post_order(api, variant, key="k", **extras).json()
    seen = staff_api.get(f"/api/v1/staff/orders/{order['id']}/").json()
    assert [{name: each[name] for name in extras} for each in (order, seen)] == [extras, extras]
    assert post_order(api, variant, key="k", **extras).status_code == 200
    for change in [{"note": "Knock"}, {"metadata": {"a": 2}}]:
        assert post_order(api, variant, key="k", **extras | change).status_code == 422


def test_an_empty_note_or_metadata_is_the_same_request_as_none(api):
    variant = make_variant()
    order = post_order(api, variant, key="k").json()
    assert (order["note"], order["metadata"]) == ("", {})
    for empty in [{"note": "", "metadata": {}}, {"note": None, "metadata": None}]:
        assert post_order(api, variant, key="k", **empty).status_code == 200


@pytest.mark.parametrize(
    "extra",
    [
        {"note": "x" * 1001},
        {"metadata": {"a": "x" * 4096}},
        {"metadata": [1]},
        {"metadata": "text"},
        {"metadata": {"a": "\x00"}},
    ],
)
def test_a_note_or_metadata_past_its_limit_is_refused(api, customer, extra):
    services.set_cart_line(customer=customer, variant_id=make_variant().pk, quantity=1)
    assert list(post(api, "cart/checkout/", extra, key="k").json()["errors"]) == list(extra)


def test_no_countrys_data_is_loaded_until_it_is_needed():
    code = (
        "import django, sys; django.setup(); import shop.urls, addresses.library as library;"
        "print('phonenumbers' in sys.modules, library._read_rules.cache_info().currsize)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert loaded.stdout.split() == ["False", "0"]
