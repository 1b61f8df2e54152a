"""Free orders that take the place of lost or exchanged goods, outside limits and sale rules."""

from collections.abc import Sequence
from uuid import uuid4

from django.utils import timezone
from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import WrongState
from core.idempotency import fingerprint
from core.phrases import phrase
from inventory import services as inventory
from inventory.counters import Quantities
from inventory.errors import Shortage
from inventory.models import Operation
from orders import events
from orders.models import Order, Replacement
from orders.models.lines import units_by_stock
from orders.order_items import Item, Line, items_for, offers_for, out_of_stock
from orders.pricing import line_for
from orders.services.after_sale.changes import in_words, made_before, require_paid, require_text
from orders.services.locks import lock_customer_of, lock_order
from orders.services.placing import insert_orders

_KEPT = [
    *("customer_id", "email", "language", "currency", "address", "note"),
    *("shipping_method_id", "shipping_method_name"),
]


def replace_units(
    *, order_id: int, request_id: str, lines: Sequence[Line], reason: str, actor: str
) -> tuple[Order, bool]:
    """The new order, and whether this call made it."""
    require_text("reason", reason, required=True)
    digest = fingerprint(lines, reason)
    with bounded_transaction():
        lock_customer_of(order_id)
        order = lock_order(order_id)
        if earlier := made_before(order.replacements, request_id, digest):
            return earlier.new_order, False
        require_paid(order)
        items = items_for(lines, offers_for([lines]))
        replacement = Replacement(
            order=order, request_id=request_id, request_digest=digest, reason=reason
        )
        place_replacement(replacement, items, restocked={}, actor=actor)
    return replacement.new_order, True


def place_replacement(
    replacement: Replacement, items: Sequence[Item], *, restocked: Quantities, actor: str
) -> None:
    """Under the locks of the order and its customer. It ends with the stock, so call it last."""
    order, return_ = replacement.order, replacement.for_return
    if order.is_erased:
        raise WrongState(_("The customer's data was erased, so there is nowhere to send this."))
    new_order = _free_order(order, items, Order.Origin.EXCHANGE if return_ else Order.Origin.RESHIP)
    insert_orders([new_order])
    replacement.new_order = new_order
    replacement.save()
    text = phrase(
        "Order %(number)s sends %(units)s for free.",
        number=new_order.pk,
        units=in_words((line, line.quantity) for line in new_order.items),
    )
    text, facts = events.with_reason(text, replacement.reason), {"replacement": new_order.pk}
    order.save_changes()
    events.record_update(order, text, actor=actor, change="replacement", **facts)
    events.record(new_order, phrase("Made for order %(number)s.", number=order.pk), actor=actor)
    try:
        inventory.trade(
            Operation.RESTOCK,
            restocked,
            units_by_stock(items),
            cause=replacement.cause,
            actor=actor,
        )
    except Shortage as shortage:
        raise out_of_stock(items, shortage.available) from None


def _free_order(original: Order, items: Sequence[Item], origin: str) -> Order:
    now = timezone.now()
    order = Order(**{name: getattr(original, name) for name in _KEPT})
    order.request_id, order.origin, order.status = f"{origin}:{uuid4()}", origin, Order.Status.PAID
    order.created_at = order.updated_at = order.expires_at = order.paid_at = now
    order.subtotal = order.total = 0
    order.items = [line_for(item, discount=0) for item in items]
    for line in order.items:
        line.unit_price = line.total = 0
    return order
