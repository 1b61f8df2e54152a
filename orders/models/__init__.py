from orders.models.cart import CartLine
from orders.models.order import Order, OrderLine, PurchaseLimit, TimelineEntry
from orders.models.returns import Return, ReturnLine
from orders.models.shipping import ShippingMethod, TaxRate

__all__ = [
    "CartLine",
    "Order",
    "OrderLine",
    "PurchaseLimit",
    "Return",
    "ReturnLine",
    "ShippingMethod",
    "TaxRate",
    "TimelineEntry",
]
