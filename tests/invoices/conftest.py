import pytest

from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import fresh, pay, place
from tests.support.addresses import BERLIN


@pytest.fixture(autouse=True)
def invoices_on(settings, tmp_path):
    settings.SHOP_INVOICES, settings.SHOP_DATA_DIR = True, str(tmp_path)


@pytest.fixture
def goods():
    """A shirt at 19% and a book at 7%, both included."""
    TaxRate.objects.create(country="DE", percent=19, included=True)
    TaxRate.objects.create(country="DE", percent=7, included=True, tax_class="books")
    return (
        make_variant(price=3900, stock=99, product=make_product(title="Shirt")),
        make_variant(price=2140, stock=99, product=make_product(title="Book"), tax_class="books"),
    )


@pytest.fixture
def buy(goods):
    def paid(*wanted, shipping=0, **terms):
        if shipping:
            terms["shipping_method"] = ShippingMethod.objects.create(name="Post", price=shipping).pk
        return fresh(pay(place(*(wanted or goods), **{"address": BERLIN, **terms})))

    return paid
