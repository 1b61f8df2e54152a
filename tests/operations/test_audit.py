import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from likes.services import like
from operations import tasks
from operations.audit import differences_last_found, find_differences
from orders import services
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_coupon, make_customer, make_variant
from shop.testing.racing import race
from shop.testing.shopping import ADDRESS, audit, cancel, pay, place, ship


@pytest.fixture(autouse=True)
def a_day_of_trade(customer):
    variant = make_variant(stock=100)
    place(variant, customer=customer, coupon=make_coupon(claimed_by=[customer]).code)
    ship(pay(place(variant)))
    cancel(pay(place(variant)))
    like(user_id=customer.pk, target_type="product", target_id=variant.product_id)
    assert audit() == []
    return variant


def send_back(order, quantity):
    lines = [services.ReturnedUnits(order.items[0].pk, quantity)]
    key = f"{order.pk}-{order.returns.count()}"
    return services.request_return(
        customer=order.customer, order_id=order.pk, request_id=key, lines=lines
    )[0]


def approve(return_):
    services.approve_return(return_id=return_.pk, restock=False, actor="staff")


def plant(damage):
    with connection.cursor() as cursor:
        cursor.execute(damage)


@pytest.mark.parametrize(
    ("damage", "check"),
    [
        ("UPDATE inventory_stock SET total = total + 1", "stock_ledger"),
        ("UPDATE inventory_stock SET reserved = 0", "stock_orders"),
        ("UPDATE inventory_stock SET shipped = 0", "stock_orders"),
        ("DELETE FROM inventory_ledgerentry WHERE operation = 'unsell'", "stock_ledger"),
        ("UPDATE orders_order SET status = 'expired' WHERE status = 'pending'", "stock_orders"),
        ("UPDATE orders_order SET status = 'paid' WHERE status = 'pending'", "order_money"),
        ("UPDATE orders_orderline SET unit_price = 1", "order_totals"),
        ("UPDATE payments_payment SET applied = false", "order_money"),
        ("UPDATE payments_refund SET amount = 1", "order_money"),
        ("DELETE FROM payments_moneyentry WHERE kind = 'refund'", "money_entries"),
        ("UPDATE payments_sandboxcharge SET amount = 1", "gateway_record"),
        ("DELETE FROM payments_sandboxrefund", "gateway_record"),
        ("UPDATE coupons_coupon SET issued = 2", "coupon_issued"),
        ("DELETE FROM likes_like", "like_count"),
    ],
)
def test_planted_damage_is_named(damage, check):
    plant(damage)
    found = find_differences()
    assert check in {difference.check for difference in found}
    assert sorted(audit()) == sorted(map(str, found))  # The tests' quicker audit misses nothing.


@pytest.mark.parametrize(
    ("damage", "check"),
    [
        ("UPDATE payments_refund SET ask_at = NULL", "forgotten_transfer"),
        ("UPDATE payments_refund SET ask_at = '2999-01-01'", "forgotten_transfer"),
        (
            "UPDATE payments_refund SET status = 'failed' WHERE status = 'processing'",
            "forgotten_transfer",
        ),
        ("UPDATE payments_payment SET ask_at = NULL", "forgotten_transfer"),
        ("UPDATE payments_payment SET subject = 0 WHERE NOT applied", "payment_order"),
        ("UPDATE payments_payment SET currency = 'EUR' WHERE applied", "payment_order"),
        ("UPDATE payments_payment SET currency = 'EUR' WHERE NOT applied", "payment_order"),
        ("UPDATE payments_sandboxcharge SET currency = 'EUR'", "gateway_record"),
        ("UPDATE orders_order SET coupon_claim_id = NULL", "order_coupon"),
        ("UPDATE coupons_claim SET customer_id = customer_id + 1", "order_coupon"),
        ("UPDATE coupons_claim SET customer_id = NULL", "order_coupon"),
        ("UPDATE orders_returnline SET quantity = 9", "order_returns"),
        (
            "UPDATE orders_return SET status = 'requested'",
            "order_returns",
        ),
        ("UPDATE orders_returnline SET amount = amount - 1", "order_returns"),
        ("UPDATE orders_returnline SET tax = 0", "order_returns"),
        ("UPDATE orders_returnline SET line_id = line_id - 1", "order_returns"),
        ("UPDATE orders_orderline SET total = total + 1", "order_totals"),
        ("UPDATE orders_orderline SET tax = tax + 1, total = total + 1", "order_tax"),
        ("UPDATE orders_order SET tax_percent = 20", "order_tax"),
        ("UPDATE payments_refund SET tax = tax + 1 WHERE cause = 'cancel'", "order_tax"),
        ("UPDATE payments_refund SET tax = 0 WHERE cause <> 'cancel'", "order_tax"),
    ],
)
def test_damage_after_the_sale_is_named(a_day_of_trade, monkeypatch, damage, check):
    TaxRate.objects.create(country="DE", percent=10)
    order = ship(pay(place((a_day_of_trade, 3), address=ADDRESS)))
    services.reject_return(return_id=send_back(order, 3).pk, actor="staff")
    monkeypatch.setattr("payments.calls.repay", lambda refund: None)
    approve(send_back(order, 1))
    pay(place(a_day_of_trade, address=ADDRESS), "late")
    assert audit() == []
    plant(damage)
    assert check in {difference.check for difference in find_differences()}


@settings(max_examples=25)
@given(
    lines=st.lists(st.tuples(st.integers(0, 10**9), st.integers(2, 7)), min_size=1, max_size=4),
    percent=st.decimals(0, 30, places=3),
    included=st.booleans(),
    postage=st.integers(0, 999),
    percent_off=st.integers(1, 100),
)
def test_no_rounding_or_deleted_customer_is_taken_for_damage(
    lines, percent, included, postage, percent_off
):
    TaxRate.objects.update_or_create({"percent": percent, "included": included}, country="DE")
    method, _ = ShippingMethod.objects.update_or_create({"price": postage}, name="Post")
    buyer = make_customer()
    order = place(
        *[(make_variant(price=price), quantity) for price, quantity in lines],
        customer=buyer,
        coupon=make_coupon(claimed_by=[buyer], percent_off=percent_off).code,
        address=ADDRESS,
        shipping_method=method.pk,
    )
    ship(pay(order))
    first, rest = send_back(order, 1), send_back(order, lines[0][1] - 1)
    services.reject_return(return_id=first.pk, actor="staff")
    approve(rest)
    approve(send_back(order, 1))
    buyer.delete()
    assert audit() == []


def test_the_command_fails_and_the_nightly_task_leaves_word(capsys):
    plant("UPDATE coupons_coupon SET issued = 2")
    tasks.audit()
    assert differences_last_found() == 1
    with pytest.raises(CommandError, match="Differences found: 1"):
        call_command("audit", "--json")
    assert json.loads(capsys.readouterr().out)["differences"][0]["check"] == "coupon_issued"


def test_an_audit_during_sales_finds_nothing(a_day_of_trade):
    def buy():
        return pay(place(a_day_of_trade))

    trade = [buy, lambda: cancel(buy()), lambda: approve(send_back(ship(buy()), 1))]
    results = race([audit, *trade * 3] * 5, at_once=8)
    assert results[::10] == [[]] * 5
