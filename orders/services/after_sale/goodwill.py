from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import Invalid, WrongState
from core.idempotency import fingerprint
from core.money import format_money
from core.phrases import money, phrase
from orders import events
from orders.models import GoodwillRefund
from orders.services.after_sale.changes import made_before, require_text
from orders.services.locks import lock_order
from orders.services.outside.flags import flag_if_refunded_in_full
from orders.services.refund_tax import tax_within
from orders.services.refunding import left_to_refund, owe_refund, send_refund


def refund_order(
    *, order_id: int, request_id: str, amount: int, reason: str, actor: str
) -> tuple[GoodwillRefund, bool]:
    """Refund any amount up to what is left. The bool says whether this call did."""
    require_text("reason", reason, required=True)
    if type(amount) is not int or amount < 1:
        raise Invalid.field("amount", _("Use an amount above zero."))
    digest = fingerprint(amount, reason)
    with bounded_transaction():
        order = lock_order(order_id)
        if earlier := made_before(order.goodwillrefunds, request_id, digest):
            return earlier, False
        if order.paid_at is None:
            raise WrongState(_("This order has not been paid."))
        if amount > (left := left_to_refund(order)):
            facts = {"left": format_money(left, order.currency)}
            raise Invalid.field("amount", _("%(left)s is left to refund.") % facts)
        goodwill = order.goodwillrefunds.create(
            request_id=request_id, request_digest=digest, amount=amount, reason=reason
        )
        tax = tax_within(order, amount)
        refund = owe_refund(order, amount=amount, tax=tax, cause=goodwill.cause)
        order.save_changes()
        text = phrase("Asked to refund %(amount)s.", amount=money(amount, order.currency))
        events.record(order, events.with_reason(text, reason), actor=actor)
        flag_if_refunded_in_full(order)
    if refund:
        send_refund(refund)
    return goodwill, True
