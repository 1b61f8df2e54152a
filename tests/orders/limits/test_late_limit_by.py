import pytest

from accounts.models import User
from orders import tasks
from orders.errors import LimitReached
from orders.placing.batch import place_orders
from orders.placing.prepare import prepare_orders
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import place
from tests.support.batching import request_for


def test_an_order_that_was_on_its_way_when_limit_by_was_set_counts():
    variant = make_variant(product=make_product(limit_per_customer=1))
    request = request_for(variant, customer=User.objects.create_user("kim@example.com"))
    prepare_orders([request])
    variant.product.limit_by = ["email"]
    variant.product.save()
    assert place_orders([request])[0].created
    tasks.expire_reservations()
    with pytest.raises(LimitReached):
        place(variant, customer=User.objects.create_user("kim+2@example.com"))
