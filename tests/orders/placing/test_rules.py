import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from django.core.checks import run_checks
from django.db import connection

from core.errors import Unavailable
from orders.models import Order
from shop.testing.factories import counters, make_variant
from shop.testing.shopping import ADDRESS, post, post_order

seen = []


def watch(draft):
    seen.append((draft, draft.customer.is_staff, connection.in_atomic_block))


def ask_a_service_that_is_down(draft):
    raise Unavailable("The fraud check is not answering.")


@pytest.fixture
def the_manuals_rule(settings, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "extending.md").read_text()
    [code] = [each for each in re.findall(r"```python\n(.*?)```", manual, re.S) if "PO box" in each]
    module = ModuleType("rules")
    exec(code, vars(module))
    monkeypatch.setitem(sys.modules, "own_rules", module)
    settings.SHOP_ORDER_RULES = ["own_rules.refuse_po_boxes"]


def test_the_manuals_rule_refuses_po_boxes(the_manuals_rule, api):
    variant = make_variant()
    for line1 in ["PO Box 12", "p.o. box 7", "Post Office Box 3"]:
        refusal = post_order(api, variant, address={**ADDRESS, "line1": line1})
        assert (refusal.status_code, refusal.json()["code"]) == (409, "order_refused")
        assert refusal.json()["detail"] == "We cannot deliver to a PO box."
    assert counters(variant) == (10, 0, 0, 0)
    assert (
        post_order(api, variant, address={**ADDRESS, "line1": "1 Tempo Box Rd"}).status_code == 201
    )
    assert post_order(api, variant).status_code == 201


def test_a_rule_sees_the_draft_of_a_checkout_outside_any_transaction(settings, api, customer):
    settings.SHOP_ORDER_RULES = [f"{__name__}.watch"]
    variant = make_variant(price=700)
    seen.clear()
    api.put(f"/api/v1/cart/lines/{variant.pk}/", {"quantity": 2})
    assert post(api, "cart/checkout/", {"address": ADDRESS}, key="k").status_code == 201
    [(draft, _, in_transaction)] = seen
    assert (draft.customer, draft.email, draft.total) == (customer, customer.email, 1400)
    assert (draft.address, in_transaction) == (ADDRESS, False)
    [line] = draft.lines
    assert (line.variant_id, line.product_id, line.quantity) == (variant.pk, variant.product_id, 2)


@pytest.mark.parametrize(
    "rule",
    ["own_rules.refuse_po_boxes", f"{__name__}.ask_a_service_that_is_down", "math.sqrt"],
    ids=["refuses", "is down", "crashes"],
)
def test_no_rule_refuses_the_retry_of_a_placed_order(the_manuals_rule, settings, api, rule):
    settings.SHOP_ORDER_RULES = []
    variant, address = make_variant(), {**ADDRESS, "line1": "PO Box 12"}
    post_order(api, variant, key="k", address=address)
    settings.SHOP_ORDER_RULES = [rule]
    retry = post_order(api, variant, key="k", address=address)
    assert (retry.status_code, retry.json()["id"]) == (200, Order.objects.get().pk)


def test_a_rule_that_cannot_be_found_is_named_at_start_up(settings):
    settings.SHOP_ORDER_RULES = ["nowhere.rule", "math.pi", f"{__name__}.watch"]
    found = [each.msg for each in run_checks() if each.id == "orders.E001"]
    assert [("nowhere.rule" in each, "math.pi" in each) for each in found] == [
        (True, False),
        (False, True),
    ]
