"""Everything that changes an order. Import from here; the modules inside are private."""

from orders.order_items import Line, Terms
from orders.services.addresses import forget_address, get_saved_address, save_address
from orders.services.cancelling import cancel_order, cancel_order_as_staff
from orders.services.cart import check_out, get_cart, remove_cart_line, set_cart_line
from orders.services.cart_rules import Cart
from orders.services.delivery import delivery_needs, shipping_options
from orders.services.drafting import quote_order
from orders.services.expiry import expire_reservations
from orders.services.fulfilment import pack_order, ship_order
from orders.services.order_requests import Placed
from orders.services.paying import pay_order, return_from_gateway
from orders.services.readdressing import change_order_address
from orders.services.reconciling import receive_webhook, reconcile_payments
from orders.services.refunding import retry_refund
from orders.services.returns import (
    ReturnedUnits,
    approve_return,
    reject_return,
    request_return,
    returnable_units,
)
from orders.services.submitting import place_order

__all__ = [
    "Cart",
    "Line",
    "Placed",
    "ReturnedUnits",
    "Terms",
    "approve_return",
    "cancel_order",
    "cancel_order_as_staff",
    "change_order_address",
    "check_out",
    "delivery_needs",
    "expire_reservations",
    "forget_address",
    "get_cart",
    "get_saved_address",
    "pack_order",
    "pay_order",
    "place_order",
    "quote_order",
    "receive_webhook",
    "reconcile_payments",
    "reject_return",
    "remove_cart_line",
    "request_return",
    "retry_refund",
    "return_from_gateway",
    "returnable_units",
    "save_address",
    "set_cart_line",
    "ship_order",
    "shipping_options",
]
