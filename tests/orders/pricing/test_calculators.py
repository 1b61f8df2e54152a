import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import ModuleType

import pytest
from django.core.checks import run_checks
from django.db import connection, transaction
from django.db.transaction import TransactionManagementError

from core.errors import OrderRefused
from orders import calculators
from orders.calculators import Taxes
from orders.models import Order, OrderLine, ShippingMethod, TaxRate
from orders.placing import submit
from shop.testing.factories import counters, make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import audit, place, post, post_order
from tests.support.addresses import BERLIN, NEW_YORK

MANUAL = (Path(__file__).parents[3] / "docs" / "extending.md").read_text()


@pytest.fixture
def use(settings, monkeypatch):
    """Switches on `shipping=function` or `tax=function`."""
    module = ModuleType("own")
    monkeypatch.setitem(sys.modules, "own", module)

    def switch_on(**functions):
        vars(module).update(functions)
        for name in functions:
            setattr(settings, f"SHOP_{name.upper()}_CALCULATOR", f"own.{name}")

    return switch_on


@pytest.fixture
def terms():
    method = ShippingMethod.objects.create(name="Express", price=500)
    return {"address": BERLIN, "shipping_method": method.pk}


@pytest.fixture
def carrier(monkeypatch):
    """Charges a cent for each gram, until its `status` is changed."""

    class Handler(BaseHTTPRequestHandler):
        status = 200

        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(self.status)
            self.end_headers()
            self.wfile.write(json.dumps({"Express": asked["grams"]}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("CARRIER_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Handler
        server.shutdown()


def from_the_manual(name):
    blocks = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    [code] = [each for each in blocks if f"def {name}(" in each]
    exec(code, names := {})
    return names[name]


def no_tax(basket):
    return Taxes([0] * len(basket.lines))


def test_the_manuals_carrier_prices_shipping_and_its_failure_is_a_503(use, carrier, api, terms):
    use(shipping=from_the_manual("prices"))
    slow = ShippingMethod.objects.create(name="Slow", price=1)
    record = make_variant(weight_grams=280)
    body = {"lines": [{"variant": record.pk, "quantity": 2}], "address": BERLIN}
    [option] = post(api, "orders/delivery/", body).json()["shipping_methods"]
    assert (option["name"], option["price"]) == ("Express", 560)
    assert post_order(api, (record, 2), key="k", **terms).json()["shipping"] == 560
    assert post_order(api, record, address=BERLIN, shipping_method=slow.pk).status_code == 400

    carrier.status = 500
    failed = post_order(api, record, **terms)
    assert (failed.status_code, failed.json()["code"]) == (503, "unavailable")
    assert "shipping cannot be worked out" in failed.json()["detail"]
    assert post_order(api, (record, 2), key="k", **terms).status_code == 200
    assert counters(record) == (10, 2, 0, 0)


def test_the_manuals_tax_gives_lines_their_own_rates(use, terms):
    use(tax=from_the_manual("taxes"))
    TaxRate.objects.create(country="DE", percent=50)
    goods = make_variant(sku="BOOK-1"), make_variant(), make_variant(taxable=False)
    order = place(*goods, **terms)
    assert ([line.tax for line in order.items], order.tax, order.total) == ([70, 190, 0], 355, 3855)
    assert audit() == []
    OrderLine.objects.filter(taxable=False).update(tax=1, total=1001)
    OrderLine.objects.filter(tax=70).update(tax=900, total=1900)
    assert [each.split(": ")[1][:4] for each in audit()] == ["line", "tax "]


@pytest.mark.parametrize(
    "answer",
    [None, Taxes([1]), Taxes([1.5, 0]), Taxes([-1, 0]), Taxes([0, 1]), Taxes([1001, 0], 0, True)],
    ids=["nothing", "too few", "a fraction", "negative", "on untaxed goods", "above the price"],
)
def test_an_unusable_answer_places_nothing(use, api, terms, answer, caplog):
    use(tax=lambda basket: answer)
    failed = post_order(api, make_variant(), make_variant(taxable=False), **terms)
    assert (failed.status_code, Order.objects.count()) == (503, 0)
    assert "tax cannot be worked out" in failed.json()["detail"]
    assert "own calculator failed" in caplog.text


def test_a_calculator_may_refuse_an_order(use, api, terms):
    def refuse(basket):
        raise OrderRefused("We are not registered there.")

    use(tax=refuse)
    refusal = post_order(api, make_variant(), **terms).json()
    assert (refusal["code"], refusal["detail"]) == ("order_refused", "We are not registered there.")


@pytest.mark.parametrize("releases", [True, False], ids=["guarded", "control"])
@pytest.mark.parametrize("batch", [1, 200])
def test_no_call_holds_a_connection(use, api, terms, settings, monkeypatch, batch, releases):
    settings.SHOP_ORDER_BATCH, held = batch, []
    if not releases:
        monkeypatch.setattr(calculators, "release_connection", lambda: None)

    def watched(function):
        return lambda *args: (held.append(connection.connection is not None), function(*args))[1]

    use(tax=watched(no_tax), shipping=watched(lambda basket, methods: {methods[0].pk: 1}))
    variant = make_variant()
    api.put(f"/api/v1/cart/lines/{variant.pk}/", {"quantity": 1})
    body = {"lines": [{"variant": variant.pk, "quantity": 1}], **terms}
    for route in ["orders/delivery/", "orders/quote/", "orders/", "cart/checkout/"]:
        assert post(api, route, body, key=route).status_code in {200, 201}
    assert held == [not releases] * 7


def test_no_call_is_made_inside_a_transaction(use, terms):
    calls = []
    use(tax=calls.append)
    variant = make_variant()
    with pytest.raises(TransactionManagementError), transaction.atomic():
        place(variant, **terms)
    assert calls == []


@pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "control"])
def test_a_slow_call_holds_up_nobody_else(use, terms, api, settings, monkeypatch, guarded):
    if not guarded:
        monkeypatch.setattr(submit, "has_calculators", lambda: False)
        settings.SHOP_POOL_WAIT_SECONDS = 0.2
    called, answer = threading.Event(), threading.Event()

    def slow_for_new_york(basket):
        if basket.address == NEW_YORK:
            called.set()
            assert answer.wait(30)
        return no_tax(basket)

    use(tax=slow_for_new_york)
    variant = make_variant()
    slow = in_background(lambda: place(variant, **{**terms, "address": NEW_YORK}))
    try:
        assert called.wait(30)
        assert post_order(api, variant, **terms).status_code == (201 if guarded else 503)
    finally:
        answer.set()
    assert slow.result().address == NEW_YORK


def test_a_calculator_that_cannot_be_found_is_named_at_start_up(settings):
    settings.SHOP_TAX_CALCULATOR = "nowhere.taxes"
    [error] = [each.msg for each in run_checks() if each.id == "orders.E002"]
    assert error.startswith("SHOP_TAX_CALCULATOR names 'nowhere.taxes'")
