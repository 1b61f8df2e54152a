"""A crowd's orders, which the server hands over together."""

import json

import pytest
from django.test import RequestFactory

from accounts.tokens import access_token_for
from api.orders.batched import answer_orders
from core.rate_limits import write_limit
from core.redis import try_redis
from orders.models import Order
from shop.testing.factories import api_client, counters, make_customers, make_variant
from tests.support.database import other_connection, statements

URL = "/api/v1/orders/"


def body_for(variant, quantity=1):
    return {"lines": [{"variant": variant.pk, "quantity": quantity}]}


def order_of(customer, variant, *, key="a", token=None, body=None):
    headers = {"Authorization": f"Bearer {token or access_token_for(customer)}"}
    text = body or json.dumps(body_for(variant))
    return RequestFactory().post(
        URL, text, "application/json", headers=headers | {"Idempotency-Key": key}
    )


def alone(customer, variant, key="a"):
    return api_client(customer).post(URL, body_for(variant), HTTP_IDEMPOTENCY_KEY=key)


def writes_of(customer):
    return int(try_redis(lambda redis: redis.get(write_limit(customer.pk).key), otherwise=0) or 0)


def refuse_nothing(*args, **kwargs):
    pass


def test_orders_retries_and_refusals_get_what_the_view_would_say():
    variant, (first, second, late) = make_variant(stock=2), make_customers(3)
    buyers = [first, second, first, late]
    responses = answer_orders([order_of(each, variant) for each in buyers])
    assert [each.status_code for each in responses] == [201, 201, 200, 409]
    assert [writes_of(each) for each in buyers] == [2, 1, 2, 1]
    for buyer, response in zip(buyers, responses, strict=True):
        from_view = alone(buyer, variant)
        assert json.loads(response.content) == from_view.json()
        assert set(response.items()) <= set(from_view.items())
    assert Order.objects.count() == 2


def test_a_crowd_takes_no_more_statements_than_two_buyers():
    variant, counts = make_variant(stock=100), []
    for size in (1, 2, 40):
        orders = [order_of(each, variant) for each in make_customers(size)]
        with statements() as sql:
            assert {each.status_code for each in answer_orders(orders)} == {201}
        counts.append(len(sql))
    assert counts[1] == counts[2]


@pytest.mark.parametrize(
    "fault", [{"token": "forged"}, {"key": ""}, {"body": "{"}, {"body": '{"lines": [{}]}'}]
)
def test_a_faulty_request_is_left_to_the_view_and_stops_no_other(fault):
    variant, (faulty, other) = make_variant(), make_customers(2)
    left, placed = answer_orders([order_of(faulty, variant, **fault), order_of(other, variant)])
    assert (left, placed.status_code, writes_of(faulty)) == (None, 201, 0)
    assert [order.customer for order in Order.objects.all()] == [other]


def test_the_request_rate_holds(customer, settings):
    settings.SHOP_REQUEST_RATES = settings.SHOP_REQUEST_RATES | {"write": 2}
    variant = make_variant()
    responses = answer_orders([order_of(customer, variant, key=key) for key in "abc"])
    assert [each and each.status_code for each in responses] == [201, 201, None]
    assert alone(customer, variant, "c").status_code == 429


def test_a_closed_account_is_refused(customer):
    order = order_of(customer, make_variant())
    type(customer).objects.update(is_active=False)
    assert [each.status_code for each in answer_orders([order])] == [401]


def test_the_buyer_of_a_stuck_row_is_left_to_the_view_uncounted(customer):
    variant = make_variant()
    before = counters(variant)
    with other_connection() as other:
        other.execute("SELECT FROM inventory_stock FOR UPDATE")
        assert answer_orders([order_of(customer, variant)]) == [None]
    assert (counters(variant), writes_of(customer)) == (before, 0)
    assert alone(customer, variant).status_code == 201


@pytest.mark.parametrize(
    ("name", "value"),
    [("SHOP_ORDER_RULES", [f"{__name__}.refuse_nothing"]), ("SHOP_ORDER_BATCH", 1)],
)
def test_a_shop_that_wants_a_thread_for_each_order_gets_it(customer, settings, name, value):
    setattr(settings, name, value)
    assert answer_orders([order_of(customer, make_variant())]) == [None]
    assert not Order.objects.exists()
