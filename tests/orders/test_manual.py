"""The examples of docs/extending.md run as they are printed."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from django.db import transaction

from inventory.errors import Shortage
from inventory.strategies import current_strategy
from orders.models import Order
from shop.testing.factories import counters, make_variant
from shop.testing.shopping import place


def run_example(words):
    manual = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
    [code] = [each for each in re.findall(r"```python\n(.*?)```", manual, re.S) if words in each]
    module = ModuleType("example")
    exec(code, vars(module))
    return module


def test_the_shell_example_buys_once_however_often_it_runs(customer):
    make_variant(sku="BOTTLE")
    assert [run_example("shell-1").created for _ in range(2)] == [True, False]
    order = Order.objects.get()
    assert (order.status, len(order.payments)) == ("paid", 1)


def test_the_example_strategy_sells_and_logs_a_shortage(settings, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "own_stock", run_example("LoggingRowLock"))
    settings.SHOP_STOCK_STRATEGY = "own_stock.LoggingRowLock"
    variant = make_variant(stock=1)
    place(variant)
    with pytest.raises(Shortage), transaction.atomic():
        current_strategy().reserve({variant.stock_id: 1})
    assert counters(variant) == (1, 1, 0, 0)
    assert "Too little stock" in caplog.text
