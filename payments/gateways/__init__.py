from django.utils.module_loading import import_string

from payments.gateways.base import Gateway

BUILT_IN = {
    "sandbox": "payments.gateways.sandbox.SandboxGateway",
    "stripe": "payments.gateways.stripe.StripeGateway",
    "toss": "payments.gateways.toss.TossGateway",
}


def load_gateway(name: str) -> Gateway:
    gateway: Gateway = import_string(BUILT_IN.get(name, name))()
    return gateway
