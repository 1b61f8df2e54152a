import pytest

from catalog.models import Product
from catalog.services import update_product
from shop.testing.factories import api_client, make_product, make_staff, make_variant
from tests.support.admin import open_form, submit

SET = {
    "limit_by": ["email", "phone"],
    "limit_per_order": 2,
    "max_abandoned_holds": 3,
    "abandoned_wait_seconds": 60,
    "waitlist": True,
    "offer_seconds": 90,
}
DEFAULTS = dict(zip(SET, [[], None, None, 1800, False, 86_400], strict=True))


def stored():
    return Product.objects.values(*SET).get()


def page_of(**fields):
    variant = make_variant(product=make_product(**fields))
    return f"/admin/catalog/product/{variant.product_id}/change/"


def without_the_fields(form):
    return {name: value for name, value in form.items() if name.removeprefix("initial-") not in SET}


def test_staff_set_them_through_the_api_and_anyone_reads_them():
    product, staff = make_variant().product, api_client(make_staff())
    assert staff.patch(f"/api/v1/staff/products/{product.pk}/", SET).status_code == 200
    shown = api_client().get(f"/api/v1/products/{product.pk}/").json()
    assert {name: shown[name] for name in SET} == stored() == SET


@pytest.mark.parametrize(
    "body",
    [{"limit_by": ["name"]}, {"limit_by": "email"}, {"offer_seconds": 0}, {"limit_per_order": 0}],
)
def test_the_api_refuses_unusable_values(body):
    url = f"/api/v1/staff/products/{make_product().pk}/"
    assert api_client(make_staff()).patch(url, body).status_code == 400
    assert stored() == DEFAULTS


def test_the_admin_sets_and_clears_them(admin_client):
    page = page_of()
    submit(admin_client, page, **SET)
    assert stored() == SET
    cleared = dict.fromkeys(SET, "") | {"limit_by": []}
    submit(admin_client, page, **cleared)
    assert stored() == DEFAULTS


def test_a_stale_tab_leaves_them_alone(admin_client):
    page = page_of(limit_by=["address"])
    form = open_form(admin_client, page)
    update_product(product_id=Product.objects.get().pk, **SET)
    assert submit(admin_client, page, form, title="Renamed").status_code == 302
    assert stored() == SET


def test_a_form_without_them_changes_none(admin_client):
    page = page_of(**SET)
    form = without_the_fields(open_form(admin_client, page))
    assert submit(admin_client, page, form, title="Renamed").status_code == 302
    assert stored() == SET


def test_a_product_added_without_them_has_the_defaults(admin_client):
    page = "/admin/catalog/product/add/"
    form = without_the_fields(open_form(admin_client, page)) | {"variants-0-price": "1"}
    submit(admin_client, page, form, title="Shoe", handle="shoe")
    assert stored() == DEFAULTS
