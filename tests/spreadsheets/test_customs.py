"""A variant's HS code and country of origin."""

from catalog.models import Variant
from shop.testing.factories import api_client, make_staff, make_variant
from tests.spreadsheets.samples import run, send
from tests.support.admin import submit


def stored():
    return list(Variant.objects.order_by("pk").values_list("hs_code", "origin_country"))


def test_they_are_imported_and_exported():
    file = "Handle,Title,Price,HS Code,Country of Origin\ntea,Tea,9,{},{}\n"
    send(file.format("0902.10", "south korea"))
    assert len(send(file.format("902.1", "Atlantis")).warnings) == 2
    assert stored() == [("090210", "KR")]
    exported = run("export_products")
    Variant.objects.update(hs_code="", origin_country="")
    send(exported)
    assert stored() == [("090210", "KR")]


def test_a_woocommerce_variation_takes_those_of_its_parent():
    send(
        "Type,SKU,Name,Parent,Regular price,Attribute 1 name,Attribute 1 value(s),"
        "Meta: _hs_code,Meta: _country_of_origin\n"
        'variable,T,Tee,,,Size,"S, M",610910,PT\n'
        "variation,T-S,,T,20,Size,S,,\nvariation,T-M,,T,20,Size,M,,tr\n"
    )
    assert stored() == [("610910", "PT"), ("610910", "TR")]


def test_staff_set_them_in_the_admin_and_the_api(admin_client):
    variant = make_variant()
    typed = {"variants-0-hs_code": "6109.10 00", "variants-0-origin_country": "pt"}
    submit(admin_client, f"/admin/catalog/product/{variant.product_id}/change/", **typed)
    assert stored() == [("61091000", "PT")]
    staff, url = api_client(make_staff()), f"/api/v1/staff/variants/{variant.pk}/"
    for wrong in [{"hs_code": "61"}, {"hs_code": ".."}, {"origin_country": "XX"}]:
        assert staff.patch(url, wrong, format="json").status_code == 400
    assert staff.patch(url, {"hs_code": "4901.99"}, format="json").json()["hs_code"] == "490199"
