from datetime import timedelta

from django.utils.module_loading import import_string

from payments.gateways.base import Gateway

BUILT_IN = {
    "sandbox": "payments.gateways.sandbox.SandboxGateway",
    "stripe": "payments.gateways.stripe.StripeGateway",
    "toss": "payments.gateways.toss.TossGateway",
}


def buyer_poll_interval(name: str) -> timedelta:
    """Read from the class, as this is asked under a lock and a gateway may be slow to set up."""
    return _gateway_class(name).buyer_poll_interval


def reports_tax(name: str) -> bool:
    return _gateway_class(name).reports_tax


def load_gateway(name: str) -> Gateway:
    return _gateway_class(name)()


def _gateway_class(name: str) -> type[Gateway]:
    gateway: type[Gateway] = import_string(BUILT_IN.get(name, name))
    return gateway
