"""Everything that changes an order. Import from here; the modules inside are private."""

from orders.order_items import Line, Terms
from orders.services.addresses import forget_address, get_saved_address, save_address
from orders.services.after_sale.cancelling_units import cancel_units
from orders.services.after_sale.changes import LineUnits
from orders.services.after_sale.fulfilment import (
    correct_tracking,
    ship_order,
    ship_units,
)
from orders.services.after_sale.goodwill import refund_order
from orders.services.after_sale.notes import add_staff_note
from orders.services.after_sale.packing import pack_order
from orders.services.after_sale.replacements import replace_units
from orders.services.after_sale.return_requests import (
    ReturnedUnits,
    open_return,
    request_return,
    returnable_units,
)
from orders.services.after_sale.returns import approve_return, reject_return
from orders.services.after_sale.ship_dates import move_ship_date
from orders.services.after_sale.swaps import swap_variant
from orders.services.cancelling import cancel_order, cancel_order_as_staff
from orders.services.cart import check_out, get_cart, remove_cart_line, set_cart_line
from orders.services.cart_rules import Cart
from orders.services.delivery import delivery_needs, shipping_options
from orders.services.drafting import quote_order
from orders.services.expiry import expire_reservations
from orders.services.order_requests import Placed
from orders.services.outside.flags import clear_flag
from orders.services.paying import pay_order, return_from_gateway
from orders.services.readdressing import change_order_address, change_order_address_as_staff
from orders.services.reconciling import receive_webhook, reconcile_payments
from orders.services.refunding import retry_refund
from orders.services.submitting import place_order

__all__ = [
    "Cart",
    "Line",
    "LineUnits",
    "Placed",
    "ReturnedUnits",
    "Terms",
    "add_staff_note",
    "approve_return",
    "cancel_order",
    "cancel_order_as_staff",
    "cancel_units",
    "change_order_address",
    "change_order_address_as_staff",
    "check_out",
    "clear_flag",
    "correct_tracking",
    "delivery_needs",
    "expire_reservations",
    "forget_address",
    "get_cart",
    "get_saved_address",
    "move_ship_date",
    "open_return",
    "pack_order",
    "pay_order",
    "place_order",
    "quote_order",
    "receive_webhook",
    "reconcile_payments",
    "refund_order",
    "reject_return",
    "remove_cart_line",
    "replace_units",
    "request_return",
    "retry_refund",
    "return_from_gateway",
    "returnable_units",
    "save_address",
    "set_cart_line",
    "ship_order",
    "ship_units",
    "shipping_options",
    "swap_variant",
]
