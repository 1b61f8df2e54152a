"""What staff enter under Shipping and Tax is charged, or else refused or pointed out."""

import pytest

from addresses.countries import country_names
from addresses.library import rules_for
from orders.models import ShippingMethod, Surcharge, TaxRate
from shop.testing.factories import make_variant
from shop.testing.shopping import audit, fresh, pay, place, post
from tests.backoffice.test_rates import METHODS, RATES, rows
from tests.spreadsheets.samples import records, run
from tests.support.addresses import BERLIN, NEW_YORK
from tests.support.admin import submit


@pytest.mark.parametrize(
    ("where", "field"),
    [
        ({"country": "GB", "region": "England"}, "region"),
        ({"country": "DE", "region": "Bayern"}, "region"),
        ({"country": "KR", "postal_prefix": "Jeju"}, "postal_prefix"),
        ({"country": "KR", "postal_prefix": "690-000"}, "postal_prefix"),
        ({"country": "KR", "postal_prefix": "690"}, "postal_prefix"),
        ({"country": "GB", "postal_prefix": "A"}, "postal_prefix"),
        ({"country": "HK", "postal_prefix": "0"}, "postal_prefix"),
        ({"country": "US", "region": "NY", "postal_prefix": "972"}, "postal_prefix"),
    ],
)
def test_a_rate_that_can_never_apply_is_refused(staff_api, admin_client, where, field):
    refused = post(staff_api, "staff/tax-rates/", where | {"percent": 20})
    assert (refused.status_code, list(refused.json().get("errors", []))) == (400, [field])
    assert refused.json()["errors"][field][0] in (
        submit(admin_client, f"{RATES}add/", percent="20", **where).text
    )
    assert not TaxRate.objects.exists()


@pytest.mark.parametrize(
    ("country", "first", "last", "field"),
    [
        ("KR", "Jeju", "Jeju", "postal_from"),
        ("KR", "690-000", "699-999", "postal_from"),
        ("KR", "690", "699", "postal_from"),
        ("KR", "63000", "Jeju", "postal_to"),
        ("HK", "0", "9", "postal_from"),
        ("US", "995", "999", "country"),
    ],
)
def test_so_is_a_surcharge(staff_api, admin_client, country, first, last, field):
    extra = {"country": country, "postal_from": first, "postal_to": last, "amount": 3}
    method = {"name": "Post", "price": 1, "countries": ["KR", "HK"]}
    refused = post(staff_api, "staff/shipping-methods/", method | {"surcharges": [extra]})
    [(name, [why])] = refused.json().get("errors", {}).items()
    assert name == f"surcharges.0.{field}"
    assert why in submit(admin_client, f"{METHODS}add/", **method | rows("surcharges", extra)).text
    assert not ShippingMethod.objects.exists()


def test_a_method_cannot_give_up_the_country_of_its_surcharge(staff_api):
    method = ShippingMethod.objects.create(name="Post", price=1)
    method.surcharges.create(country="US", postal_from="995", postal_to="999", amount=1)
    url, only_korea = f"/api/v1/staff/shipping-methods/{method.pk}/", {"countries": ["KR"]}
    assert staff_api.patch(url, only_korea).status_code == 400
    assert staff_api.patch(url, only_korea | {"surcharges": []}).status_code == 200


def test_every_countrys_own_code_and_a_range_past_its_last_are_accepted():
    method = ShippingMethod(name="Post", price=1)
    for country in country_names():
        rules = rules_for(country)
        if code := rules.postal_example:
            TaxRate(country=country, postal_prefix=code).clean()
            Surcharge(method=method, country=country, postal_from=code, postal_to=code).clean()
    Surcharge(method=method, country="KR", postal_from="63000", postal_to="69999").clean()


def test_stored_ones_that_cannot_apply_are_shown_to_staff(admin_client):
    TaxRate.objects.create(country="GB", percent=20)
    method = ShippingMethod.objects.create(name="Post", price=1)
    method.surcharges.create(country="KR", postal_from="63000", postal_to="63644", amount=1)
    for url in [RATES, METHODS]:
        assert "needs correcting" not in admin_client.get(url).text
    TaxRate.objects.create(country="GB", region="England", percent=20)
    method.surcharges.create(country="KR", postal_from="JEJU", postal_to="JEJU", amount=1)
    assert "GB England 20% needs correcting" in admin_client.get(RATES).text
    assert "Post: KR JEJU - JEJU needs correcting" in admin_client.get(METHODS).text


def test_the_dashboard_counts_them(admin_client):
    TaxRate.objects.create(country="GB", region="England", percent=20)
    method = ShippingMethod.objects.create(name="Post", price=1)
    method.surcharges.create(country="KR", postal_from="JEJU", postal_to="JEJU", amount=1)
    page = admin_client.get("/admin/").text
    assert "Tax rates to correct: 1" in page
    assert "Surcharges to correct: 1" in page


def test_a_rate_has_up_to_four_decimals(staff_api, admin_client):
    added = submit(admin_client, f"{RATES}add/", country="US", percent="8.1875")
    assert added.status_code == 302
    order = place(make_variant(price=1_000_000), address=NEW_YORK)
    assert (order.tax, str(fresh(order).tax_percent), audit()) == (81_875, "8.1875", [])
    for country, sent, written in [("CA", "8.1875", "8.1875"), ("DE", 19, "19.000")]:
        rate = post(staff_api, "staff/tax-rates/", {"country": country, "percent": sent})
        assert rate.json()["percent"] == written


def test_the_export_of_orders_gives_a_fourth_decimal_only_where_there_is_one():
    for address, percent in [(BERLIN, "19"), (NEW_YORK, "8.1875")]:
        TaxRate.objects.create(country=address["country"], percent=percent)
        pay(place(make_variant(), address=address))
    assert [row["tax_percent"] for row in records(run("export_orders"))] == ["19.000", "8.1875"]


def test_goods_with_no_weight_pay_the_dearest_band_that_they_could_fall_in():
    method = ShippingMethod.objects.create(name="Post", price=0)
    for grams, price in [(500, 500), (3000, 1200)]:
        method.weight_bands.create(up_to_grams=grams, price=price)

    def shipping(*goods):
        return place(*goods, address=BERLIN, shipping_method=method.pk).shipping

    light = make_variant(weight_grams=100)
    assert shipping(make_variant()) == shipping(light, make_variant()) == 1200
    assert shipping(light, make_variant(requires_shipping=False)) == 500
    assert shipping(light, make_variant(weight_grams=0)) == 500
