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
    gateway = import_string(BUILT_IN.get(name, name))
    return getattr(gateway, "buyer_poll_interval", Gateway.buyer_poll_interval)


def reports_tax(name: str) -> bool:
    return getattr(import_string(BUILT_IN.get(name, name)), "reports_tax", False)


def load_gateway(name: str) -> Gateway:
    gateway: Gateway = import_string(BUILT_IN.get(name, name))()
    return gateway
