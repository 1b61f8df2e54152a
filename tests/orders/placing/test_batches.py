"""Orders that share a transaction, each with its own answer."""

import pytest
from django.db import connection, transaction
from django.utils import translation

from accounts.models import User
from core.errors import OrderRefused
from core.models import Event
from inventory.strategies.row_lock import RowLock
from orders import services
from orders.models import CartLine, Order, ShippingMethod, TaxRate
from orders.placing.batch import place_orders
from orders.placing.requests import OrderRequest
from shop.testing.factories import (
    counters,
    make_coupon,
    make_customer,
    make_customers,
    make_product,
    make_variant,
)
from shop.testing.shopping import ADDRESS, audit, place
from tests.support.batching import request_for
from tests.support.database import statements


def outcomes(requests):
    return [
        getattr(answer, "code", type(answer).__name__)
        if isinstance(answer, Exception)
        else ("placed" if answer.created else "replayed")
        for answer in place_orders(requests)
    ]


def transactions():
    """How many wrote the orders that exist."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(DISTINCT xmin::text) FROM orders_order")
        return cursor.fetchone()[0]


def test_those_who_fit_are_placed_in_order_of_arrival(strategy):
    variant = make_variant(stock=5)
    first, second, third = place_orders([request_for(variant, units) for units in (3, 3, 2)])
    assert (first.created, third.created, transactions()) == (True, True, 1)
    assert second.extra["lines"] == [{"variant": variant.pk, "requested": 3, "available": 2}]
    assert counters(variant) == (5, 5, 0, 0)
    assert audit() == []


def test_a_request_that_is_refused_keeps_no_stock_from_the_next(customer):
    variant = make_variant(stock=2, product=make_product(limit_per_customer=1))
    place(variant, customer=customer)
    requests = [request_for(variant, customer=customer), request_for(variant)]
    assert outcomes(requests) == ["limit_reached", "placed"]


def test_one_key_three_times_makes_one_order_which_every_answer_carries(customer):
    variant = make_variant(stock=1)
    answers = place_orders([request_for(variant, customer=customer) for _ in range(3)])
    order = Order.objects.get()
    assert answers == [(order, True), (order, False), (order, False)]


def test_one_key_for_two_different_requests(customer):
    variant = make_variant(stock=2)
    requests = [request_for(variant, units, customer=customer) for units in (3, 1, 2)]
    assert outcomes(requests) == ["idempotency_key_reused", "placed", "idempotency_key_reused"]


def test_one_customer_twice_against_a_limit_a_coupon_and_the_unpaid_cap(settings, customer):
    def twice(variant, **terms):
        keys = [f"{variant.pk}a", f"{variant.pk}b"]
        return outcomes([request_for(variant, customer=customer, key=k, **terms) for k in keys])

    settings.SHOP_RATE_LIMITS, settings.SHOP_MAX_UNPAID_ORDERS = True, 4
    limited = make_variant(product=make_product(limit_per_customer=1))
    code = make_coupon(claimed_by=[customer]).code
    assert twice(limited) == ["placed", "limit_reached"]
    assert twice(make_variant(), coupon=code) == ["placed", "coupon_not_usable"]
    place(make_variant(), customer=customer)
    assert twice(make_variant()) == ["placed", "throttled"]


def test_two_checkouts_of_one_cart_order_it_once(customer):
    variant = make_variant()
    services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=2)
    cart = {"customer": customer, "lines": [services.Line(variant.pk, 2)], "from_cart": True}
    requests = [OrderRequest(request_id=key, terms=services.Terms(), **cart) for key in "ab"]
    assert outcomes(requests) == ["placed", "wrong_state"]
    assert not CartLine.objects.exists()


def crash_on_three_units(draft):
    assert draft.lines[0].quantity != 3


def test_nobody_suffers_for_an_unknown_variant_a_closed_account_or_a_crashing_rule(settings):
    settings.SHOP_ORDER_RULES = [f"{__name__}.crash_on_three_units"]
    variant, closed = make_variant(stock=100), make_customer()
    User.objects.filter(pk=closed.pk).update(is_active=False)
    requests = [request_for(variant, customer=each) for each in make_customers(50)]
    requests[3] = request_for(10**9)
    requests[20] = request_for(variant, customer=closed)
    requests[41] = request_for(variant, 3)
    refused = {n: outcome for n, outcome in enumerate(outcomes(requests)) if outcome != "placed"}
    assert refused == {3: "invalid", 20: "not_authenticated", 41: "AssertionError"}
    assert (Order.objects.count(), transactions()) == (47, 1)


def test_nobody_suffers_for_an_order_that_the_database_rejects():
    variant = make_variant(stock=100)
    requests = [request_for(variant, customer=each) for each in make_customers(9)]
    requests[4] = request_for(variant, address={**ADDRESS, "name": "\x00"})
    assert outcomes(requests) == [*["placed"] * 4, "DataError", *["placed"] * 4]
    assert counters(variant) == (100, 8, 0, 0)
    assert audit() == []


def test_a_closed_account_is_not_shown_its_earlier_order(api, customer):
    variant = make_variant()
    place(variant, customer=customer, key="k")
    User.objects.update(is_active=False)
    assert outcomes([request_for(variant, customer=customer)]) == ["not_authenticated"]


def test_free_and_priced_orders_share_a_batch():
    free, priced = make_variant(price=0), make_variant()
    answers = place_orders([request_for(free), request_for(priced), request_for(free, 2)])
    assert [answer.order.status for answer in answers] == ["paid", "pending", "paid"]
    assert (counters(free), counters(priced)) == ((10, 0, 3, 0), (10, 1, 0, 0))
    told = [(event.topic, event.payload["status"]) for event in Event.objects.order_by("pk")]
    assert told == [("order.placed", "pending")] * 3 + [("order.paid", "paid")] * 2
    assert audit() == []


def test_forty_orders_take_as_many_statements_as_one():
    variant = make_variant(stock=100, product=make_product(limit_per_customer=1))
    customers = make_customers(41)
    TaxRate.objects.create(country=ADDRESS["country"], percent=19)
    terms = {
        "coupon": make_coupon(claimed_by=customers).code,
        "address": ADDRESS,
        "shipping_method": ShippingMethod.objects.create(name="Post", price=490).pk,
    }
    requests = [request_for(variant, customer=each, **terms) for each in customers]
    with statements() as for_one:
        assert outcomes(requests[:1]) == ["placed"]
    with statements() as for_forty:
        assert outcomes(requests[1:]) == ["placed"] * 40
    assert len(for_forty) == len(for_one)


def test_a_batch_is_capped_by_orders_and_by_lines(settings):
    settings.SHOP_ORDER_BATCH = 2
    variant = make_variant(stock=None)
    place_orders([request_for(variant) for _ in range(5)])
    assert transactions() == 3
    long = {"request_id": "k", "lines": [services.Line(variant.pk, 1)] * 1001}
    place_orders(
        [OrderRequest(customer=each, terms=services.Terms(), **long) for each in make_customers(2)]
    )
    assert transactions() == 5


class OwnStrategy(RowLock):
    pass


def test_a_shops_own_strategy_gets_one_order_at_a_time(settings):
    settings.SHOP_STOCK_STRATEGY = f"{__name__}.OwnStrategy"
    variant = make_variant()
    assert outcomes([request_for(variant) for _ in range(3)]) == ["placed"] * 3
    assert transactions() == 3


def refuse_in_the_buyers_language(draft):
    raise OrderRefused(translation.gettext("This field is required."))


def test_each_refusal_is_worded_in_its_own_requests_language(settings):
    settings.SHOP_ORDER_RULES = [f"{__name__}.refuse_in_the_buyers_language"]
    variant, requests = make_variant(), []
    for language in ["de", "en"]:
        with translation.override(language):
            requests.append(request_for(variant))
    assert [answer.detail for answer in place_orders(requests)] == [
        "Bitte füllen Sie dieses Feld aus.",
        "This field is required.",
    ]


class Regretted(Exception):
    pass


def test_an_order_inside_a_callers_transaction_shares_its_fate(strategy):
    variant = make_variant()
    with pytest.raises(Regretted), transaction.atomic():  # noqa: PT012
        place(variant)
        raise Regretted
    assert (Order.objects.count(), counters(variant)) == (0, (10, 0, 0, 0))


def test_a_callers_transaction_keeps_its_own_limits_and_deferred_keys():
    variant = make_variant()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL lock_timeout = '77s'")
        place(variant)
        cursor.execute(
            "SELECT current_setting('lock_timeout'), current_setting('statement_timeout')"
        )
        assert cursor.fetchone() == ("77s", "0")
        CartLine.objects.create(customer_id=10**9, variant=variant, quantity=1).delete()
