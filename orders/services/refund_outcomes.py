"""Step 3 of a refund, whoever made it. The caller holds the order's lock."""

from django.utils.translation import gettext as _

from core.languages import in_default_language
from core.money import format_money
from orders import events
from orders.models import Order
from payments import services as payments
from payments.gateways.base import Outcome
from payments.models import Refund, Status


@in_default_language()
def record_and_announce(order: Order, refund: Refund, outcome: Outcome) -> None:
    status_before = refund.status
    payments.record_refund(refund, outcome)
    if refund.status == status_before:
        return
    order.save_changes()
    if refund.status == Status.SUCCEEDED:
        text = _("Refunded %(amount)s.") % {"amount": _money(refund, refund.amount)}
        facts = {"refund": str(refund.pk), "amount": refund.amount}
        events.record(order, text, actor=events.GATEWAY, topic="order.refunded", **facts)
    else:
        events.record(order, _failure_in_words(refund), actor=events.GATEWAY)


def _failure_in_words(refund: Refund) -> str:
    sentences = [
        _("The refund of %(amount)s failed.") % {"amount": _money(refund, refund.amount)},
        refund.failure_reason,
    ]
    if refund.made_up:
        text = _("The customer has had %(amount)s of it in another way.")
        sentences.append(text % {"amount": _money(refund, refund.made_up)})
    return " ".join(filter(None, sentences))


def _money(refund: Refund, amount: int) -> str:
    return format_money(amount, refund.payment.currency)
