"""Step 3 of a refund, whoever made it. The caller holds the order's lock."""

from core.languages import in_default_language
from core.phrases import Phrase, joined, money, phrase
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
        text = phrase("Refunded %(amount)s.", amount=_money(refund, refund.amount))
        facts = {"refund": str(refund.pk), "amount": refund.amount}
        events.record(order, text, actor=events.GATEWAY, topic="order.refunded", **facts)
    else:
        events.record(order, _failure_in_words(refund), actor=events.GATEWAY)


def _failure_in_words(refund: Refund) -> Phrase:
    sentences: list[Phrase | str] = [
        phrase("The refund of %(amount)s failed.", amount=_money(refund, refund.amount)),
        refund.failure_reason and phrase(refund.failure_reason),
    ]
    if refund.made_up:
        had = _money(refund, refund.made_up)
        sentences.append(
            phrase("The customer has had %(amount)s of it in another way.", amount=had)
        )
    return joined(sentences)


def _money(refund: Refund, amount: int) -> Phrase:
    return money(amount, refund.payment.currency)
