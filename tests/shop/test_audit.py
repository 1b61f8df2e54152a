import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from likes.services import like
from shop import tasks
from shop.audit import differences_last_found, find_differences
from tests.support.factories import make_coupon, make_variant
from tests.support.racing import race
from tests.support.shopping import audit, cancel, pay, place, ship


@pytest.fixture(autouse=True)
def a_day_of_trade(customer):
    variant = make_variant(stock=100)
    place(variant, customer=customer, coupon=make_coupon(claimed_by=[customer]).code)
    ship(pay(place(variant)))
    cancel(pay(place(variant)))
    like(user_id=customer.pk, target_type="product", target_id=variant.product_id)
    assert audit() == []
    return variant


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
    assert check in {difference.check for difference in find_differences()}


def test_the_command_fails_and_the_nightly_task_leaves_word(capsys):
    plant("UPDATE coupons_coupon SET issued = 2")
    tasks.audit()
    assert differences_last_found() == 1
    with pytest.raises(CommandError, match="Differences found: 1"):
        call_command("audit", "--json")
    assert json.loads(capsys.readouterr().out)["differences"][0]["check"] == "coupon_issued"


def test_an_audit_during_sales_finds_nothing(a_day_of_trade):
    results = race([audit, *[lambda: pay(place(a_day_of_trade))] * 9] * 5, at_once=8)
    assert results[::10] == [[]] * 5
