"""Money that goes back at the sandbox gateway, and the notice that tells the shop of it."""

import json

from orders import services
from payments.gateways import sandbox_dashboard
from payments.selectors import applied_payment


def refund_at_the_gateway(order, amount):
    sandbox_dashboard.refund(applied_payment(order.pk).pk, amount)
    notify(order)


def dispute(order, amount=None):
    sandbox_dashboard.open_dispute(applied_payment(order.pk).pk, amount or order.total)
    notify(order)


def close_dispute(order, state):
    sandbox_dashboard.close_dispute(applied_payment(order.pk).pk, state)
    notify(order)


def notify(order):
    notice = json.dumps({"charge": str(applied_payment(order.pk).pk)}).encode()
    services.receive_webhook(gateway="sandbox", body=notice, headers={})
