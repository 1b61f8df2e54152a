"""The outbox and outgoing webhooks."""

from shop.settings.environment import switch, whole_number

_MAIL = "orders.emails.tell_customer"
_DROP_MAIL = "drops.emails.tell_candidate"

# Every topic, and the dotted paths of the functions that are called with each such event.
SHOP_EVENT_HANDLERS: dict[str, list[str]] = {
    "order.placed": [],
    "order.paid": [_MAIL],
    "order.updated": [_MAIL],
    "order.disputed": [],
    "order.packing": [],
    "order.shipped": [_MAIL],
    "order.cancelled": [_MAIL],
    "order.expired": [],
    "order.refunded": [_MAIL],
    "return.requested": [_MAIL],
    "return.approved": [_MAIL],
    "return.rejected": [_MAIL],
    "stock.sold_out": [],
    "stock.available": [],
    "product.created": [],
    "product.updated": [],
    "product.deleted": [],
    "customer.created": [],
    "customer.updated": [],
    "customer.deleted": [],
    "customer.erased": [],
    "offer.made": [_DROP_MAIL],
    "offer.reminder": [_DROP_MAIL],
    "raffle.drawn": [],
    "raffle.finished": [],
    "raffle.lost": [_DROP_MAIL],
    "waitlist.lost": [_DROP_MAIL],
    "early_access.updated": [],
    "early_access.granted": [],
    "drop.reminder": ["drops.emails.remind_of_opening"],
}
SHIPPED_TOPICS = tuple(SHOP_EVENT_HANDLERS)
SHOP_EVENT_RETENTION_DAYS = whole_number("SHOP_EVENT_RETENTION_DAYS", 14)
SHOP_WEBHOOKS_ALLOW_PRIVATE = switch("SHOP_WEBHOOKS_ALLOW_PRIVATE", default=False)
