"""The `gateway` fixture watches every test that uses it. These show that it sees enough."""

import pytest
from django.db import transaction
from django.db.transaction import TransactionManagementError

from orders import services
from payments import calls
from payments.models import Payment
from shop.testing.factories import make_variant
from shop.testing.gateways import GATEWAY_METHODS
from shop.testing.shopping import lapse, pay, place, post

sandbox_only = pytest.mark.parametrize("gateway", ["sandbox"], indirect=True)


def test_no_door_calls_a_gateway_with_a_connection_held(gateway, api, staff_api, client, customer):
    orders = [place(make_variant(), customer=customer) for _ in range(3)]
    for order in orders:
        gateway.pay_unheard(api, order)
    returned, announced, _ = Payment.objects.all()
    client.get(returned.return_url)
    gateway.announce(announced.pk)
    abandoned = pay(place(make_variant()))
    lapse(orders[2], abandoned)
    services.reconcile_payments()
    post(api, f"orders/{orders[0].pk}/cancel/")
    post(staff_api, f"staff/orders/{orders[1].pk}/cancel/")
    gateway.tell_of(gateway.refund_outside(Payment.objects.get(subject=orders[2].pk).pk, 100))

    unused = {"sandbox": {"resume", "void", "identify_charge"}, "toss": {"identify_charge"}}
    assert set(gateway.watch.calls) == GATEWAY_METHODS - unused.get(gateway.name, set())
    assert gateway.watch.violations == []


@sandbox_only
def test_paying_inside_a_transaction_is_refused_before_the_gateway_hears(gateway):
    order = place(make_variant())
    with pytest.raises(TransactionManagementError), transaction.atomic():
        pay(order)
    assert not gateway.watch.calls


@sandbox_only
def test_control_without_the_release_both_faults_are_seen(gateway, monkeypatch):
    monkeypatch.setattr(calls, "release_connection", lambda: None)
    pay(place(make_variant()))
    order = place(make_variant())
    with transaction.atomic():
        pay(order)
    seen, gateway.watch.violations = gateway.watch.violations, []
    assert {"charge with a connection held", "charge inside a transaction"} <= set(seen)
