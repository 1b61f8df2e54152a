import pytest
from django.db import IntegrityError, transaction
from django.db.transaction import TransactionManagementError

from core.errors import Invalid
from inventory import audit, services
from inventory.errors import AlreadyApplied, InconsistentStock, Shortage
from inventory.models import Stock
from shop.testing.factories import counters, make_variant


def run(operation, quantities, cause="order:1", **extra):
    with transaction.atomic():
        getattr(services, operation)(quantities, cause=cause, actor="test", **extra)


def test_each_operation_moves_its_own_counters():
    variant = make_variant(stock=10)
    for operation, units, expected in [
        ("reserve", 7, (10, 7, 0, 0)),
        ("release", 1, (10, 6, 0, 0)),
        ("confirm", 5, (10, 1, 5, 0)),
        ("unsell", 1, (10, 1, 4, 0)),
        ("ship", 3, (10, 1, 4, 3)),
        ("restock", 2, (10, 1, 2, 1)),
    ]:
        run(operation, {variant.stock_id: units})
        assert counters(variant) == expected
    assert (variant.stock.available, variant.stock.on_shelf) == (7, 9)
    assert list(audit.differences()) == []


def test_each_row_gets_its_own_quantity():
    first, second = make_variant(stock=10), make_variant(stock=10)
    run("reserve", {first.stock_id: 2, second.stock_id: 5})
    run("adjust", {first.stock_id: -3, second.stock_id: 4}, reason="Count")
    assert (counters(first), counters(second)) == ((7, 2, 0, 0), (14, 5, 0, 0))


def test_a_shortage_names_every_short_row_and_holds_nothing():
    enough, short, shorter = (make_variant(stock=units) for units in (5, 2, 0))
    with pytest.raises(Shortage) as refusal:
        run("reserve", {variant.stock_id: 3 for variant in (enough, short, shorter)})
    assert refusal.value.available == {short.stock_id: 2, shorter.stock_id: 0}
    assert counters(enough) == (5, 0, 0, 0)


def test_nothing_is_released_twice():
    variant = make_variant(stock=10)
    run("reserve", {variant.stock_id: 2}, cause="order:1")
    run("reserve", {variant.stock_id: 2}, cause="order:2")
    run("release", {variant.stock_id: 2}, cause="order:1")
    with pytest.raises(AlreadyApplied):
        run("release", {variant.stock_id: 2}, cause="order:1")
    assert counters(variant) == (10, 2, 0, 0)


def test_releasing_what_is_not_held_is_refused():
    with pytest.raises(InconsistentStock):
        run("release", {make_variant().stock_id: 1})


@pytest.mark.parametrize("units", [0, -1, 1.5, True, 10**13])
def test_a_quantity_must_be_a_positive_whole_number(units):
    with pytest.raises(Invalid):
        run("reserve", {make_variant().stock_id: units})


def test_operations_refuse_to_run_outside_a_transaction():
    with pytest.raises(TransactionManagementError):
        services.reserve({make_variant().stock_id: 1}, cause="order:1", actor="test")


@pytest.mark.parametrize(
    "damage", [{"reserved": -1}, {"reserved": 6, "sold": 5}, {"sold": 1, "shipped": 2}]
)
def test_the_database_refuses_impossible_counters(damage):
    with pytest.raises(IntegrityError):
        Stock.objects.filter(pk=make_variant(stock=10).stock_id).update(**damage)


def test_audit_names_a_counter_that_left_its_ledger():
    variant = make_variant(stock=10)
    Stock.objects.update(total=12)
    assert [str(difference) for difference in audit.differences()] == [
        f"stock {variant.stock_id}: total is 12, but its ledger adds up to 10"
    ]
