import pytest

from orders import services
from orders.changes import new_address
from orders.paying import pay as paying
from shop.testing.factories import make_variant
from shop.testing.racing import in_background, tally
from shop.testing.shopping import audit, fresh, pay, place
from tests.support.addresses import BERLIN, OREGON
from tests.support.held_offers import charge_for_delivery


@pytest.fixture
def order(db):
    post, _courier = charge_for_delivery()
    return place(make_variant(), address=OREGON, shipping_method=post.pk)


def move(order):
    return services.change_order_address(customer=order.customer, order_id=order.pk, address=BERLIN)


def before(monkeypatch, module, name, rival):
    """Runs `rival` to its end, on another connection, just ahead of a call."""
    original, results = getattr(module, name), []

    def interrupted(*args, **kwargs):
        results.append(in_background(rival).result(20))
        return original(*args, **kwargs)

    monkeypatch.setattr(module, name, interrupted)
    return results


def test_a_payment_that_overtakes_a_change_keeps_its_total(order, monkeypatch):
    before(monkeypatch, new_address, "reprice_order", lambda: pay(order))

    assert tally([in_background(lambda: move(order)).result(20)]) == {"wrong_state": 1}
    assert (fresh(order).status, fresh(order).total) == ("paid", 1500)
    assert audit() == []


def test_a_change_is_refused_while_the_gateway_is_charging(order, monkeypatch):
    changes = before(monkeypatch, paying, "_charge", lambda: move(order))

    assert pay(order).is_paid
    assert tally(changes) == {"payment_in_progress": 1}
    assert audit() == []


def test_a_change_that_overtakes_a_payment_stops_the_charge(order, monkeypatch):
    before(monkeypatch, paying, "store_attempt", lambda: move(order))

    assert tally([in_background(lambda: pay(order)).result(20)]) == {"price_changed": 1}
    assert (fresh(order).total, fresh(order).payments) == (1650, [])
