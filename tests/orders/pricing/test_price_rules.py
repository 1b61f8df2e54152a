import re
import threading
from pathlib import Path

import pytest
from django.contrib.auth.models import Group
from django.core.checks import run_checks
from django.db import connection

from core.errors import Unavailable
from orders import services
from orders.cart.review import Reviewer
from orders.models import Order
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.shopping import cancel, place
from tests.support.candidates import join, serve
from tests.support.promotions import make_promotion

_DOCS = (Path(__file__).parents[3] / "docs" / "extending.md").read_text()
_HOW_TO = {}
exec(re.search(r"## Member prices.*?```python\n(.*?)```", _DOCS, re.S)[1], _HOW_TO)
member_prices = _HOW_TO["member_prices"]
rule = None


@pytest.fixture
def member(settings):
    settings.SHOP_PRICE_RULES = [f"{__name__}.member_prices"]
    customer = make_customer()
    customer.groups.add(Group.objects.create(name="Members"))
    return customer


@pytest.fixture
def use(settings, monkeypatch):
    settings.SHOP_PRICE_RULES = [f"{__name__}.rule"]
    return lambda function: monkeypatch.setitem(globals(), "rule", function)


def test_the_how_to_gives_members_one_price_everywhere(member):
    variant = make_variant(price=5000)
    added = services.set_cart_line(customer=member, variant_id=variant.pk, quantity=2)
    cart = services.get_cart(customer=member)
    assert {
        added.total,
        cart.total,
        Reviewer(member, cart).review(services.Terms()).quote.total,
        services.quote_order(customer=member, lines=cart.lines).total,
        services.check_out(customer=member, request_id="one").order.total,
    } == {9000}
    assert place(variant).total == 5000


@pytest.mark.parametrize(("percent", "total"), [(5, 4500), (20, 4000)])
def test_a_rule_never_raises_a_price(member, percent, total):
    make_promotion(variant := make_variant(price=5000), percent_off=percent)
    assert place(variant, customer=member).total == total


def test_an_offer_has_the_members_price(member):
    variant = make_variant(product=make_product(waitlist=True), stock=1, price=5000)
    first = place(variant)
    join(variant, member)
    cancel(first)
    serve()
    assert Order.objects.get(customer=member).subtotal == 4500


def test_a_rule_runs_once_in_the_buyers_thread_with_no_connection(use):
    calls = []
    use(lambda draft: calls.append((threading.current_thread(), connection.connection)))
    place(make_variant())
    assert calls == [(threading.current_thread(), None)]


@pytest.mark.parametrize(
    "broken",
    [
        lambda draft: 1 / 0,
        lambda draft: {draft.lines[0].variant_id: 1},
        lambda draft: setattr(draft.lines[0], "price", 1),
        *(lambda draft, bad=bad: setattr(draft.lines[0], "unit_price", bad) for bad in (-1, 9.5)),
    ],
)
def test_a_broken_rule_sells_nothing_but_a_retry_gets_its_order(use, customer, broken):
    variant = make_variant()
    use(lambda draft: None)
    order = place(variant, customer=customer, key="first")
    use(broken)
    with pytest.raises(Unavailable):
        place(variant)
    assert place(variant, customer=customer, key="first") == order == Order.objects.get()


def test_check_names_a_rule_that_cannot_be_imported(settings):
    settings.SHOP_PRICE_RULES = ["nowhere.rule"]
    [found] = [each.msg for each in run_checks() if each.id == "orders.E003"]
    assert "nowhere.rule" in found
