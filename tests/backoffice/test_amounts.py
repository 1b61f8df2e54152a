import pytest

from shop.testing.factories import make_coupon, make_staff, make_variant


@pytest.mark.parametrize("separators", [False, True])
def test_staff_who_may_only_look_see_amounts_as_money(client, settings, separators):
    settings.USE_THOUSAND_SEPARATOR = separators
    variant, coupon = make_variant(price=1250), make_coupon(amount_off=1250, min_subtotal=123456)
    client.force_login(
        make_staff(["catalog.view_product", "catalog.view_variant", "coupons.view_coupon"])
    )
    assert "$12.50" in client.get(f"/admin/catalog/product/{variant.product_id}/change/").text
    page = client.get(f"/admin/coupons/coupon/{coupon.pk}/change/").text
    assert ("$12.50" in page, "$1,234.56" in page) == (True, True)
