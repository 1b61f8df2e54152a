"""The admin writes through the services, so it obeys whatever they refuse."""

import pytest

from core.errors import WrongState
from shop.testing.factories import make_coupon, make_variant
from tests.support.admin import open_form, submit


def refuse(**arguments):
    raise WrongState("The service said no.")


@pytest.mark.parametrize(
    ("service", "kind", "change"),
    [
        ("catalog.services.update_product", "catalog/product", {"title": "Renamed"}),
        ("catalog.services.update_variant", "catalog/product", {"variants-0-price": "7.50"}),
        ("backoffice.coupons.update_coupon", "coupons/coupon", {"quantity": "3"}),
    ],
)
def test_a_change_that_its_service_refuses_is_not_saved(
    admin_client, monkeypatch, service, kind, change
):
    record = make_coupon() if kind == "coupons/coupon" else make_variant().product
    url = f"/admin/{kind}/{record.pk}/change/"
    before = open_form(admin_client, url)
    monkeypatch.setattr(service, refuse)
    assert "The service said no." in submit(admin_client, url, before, **change).text
    after = open_form(admin_client, url)
    assert [after.get(name) for name in change] == [before.get(name) for name in change]
