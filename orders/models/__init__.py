from orders.models.addresses import SavedAddress
from orders.models.cart import CartLine
from orders.models.identities import OrderIdentity
from orders.models.order import Order, OrderLine, PurchaseLimit, TimelineEntry
from orders.models.picking import PickBatch, PickedOrder
from orders.models.returns import Return, ReturnLine
from orders.models.shipping import ShippingMethod, Surcharge, TaxRate, WeightBand

__all__ = [
    "CartLine",
    "Order",
    "OrderIdentity",
    "OrderLine",
    "PickBatch",
    "PickedOrder",
    "PurchaseLimit",
    "Return",
    "ReturnLine",
    "SavedAddress",
    "ShippingMethod",
    "Surcharge",
    "TaxRate",
    "TimelineEntry",
    "WeightBand",
]
