"""A paid order, and what its books say."""

from uuid import uuid4

from core.models import Event
from orders import services
from payments.models import MoneyEntry, Payment, Refund
from payments.selectors import refunds_needing_attention
from shop.testing.shopping import audit, fresh


class Sale:
    def __init__(self, gateway, order):
        self.gateway, self.order = gateway, order
        self.payment = Payment.objects.get(subject=order.pk)

    @property
    def flag(self):
        return fresh(self.order).flag

    def refund_outside(self, amount, state="succeeded", *, told=True):
        refund = self.gateway.refund_outside(self.payment.pk, amount, state)
        return self.tell_of(refund) if told else refund

    def end_refund(self, refund, state):
        self.gateway.end_refund(refund, state)
        self.tell_of(refund)

    def dispute(self, amount=9500, *, told=True):
        dispute = self.gateway.dispute(self.payment.pk, amount)
        return self.tell_of(dispute) if told else dispute

    def end_dispute(self, dispute, state):
        self.gateway.end_dispute(dispute, state)
        self.tell_of(dispute)

    def tell_of(self, record):
        assert self.gateway.tell_of(record).status_code == 200
        return record

    def goodwill(self, amount, **answers):
        terms = {"request_id": str(uuid4()), "reason": "Late", "actor": "staff"}
        made, _ = services.refund_order(order_id=self.order.pk, amount=amount, **terms, **answers)
        return Refund.objects.filter(cause=made.cause).last()

    def failed_goodwill(self, amount, **answers):
        """The bank sent it back."""
        refund = self.goodwill(amount, **answers)
        self.end_refund(self.gateway.refund_at(refund.reference), "failed")
        return refund

    def cancel(self):
        services.cancel_order_as_staff(order_id=self.order.pk, actor="staff")

    def books(self):
        """The entries of the gateway's money, once they agree with the gateway and the audit."""
        entries = MoneyEntry.objects.exclude(kind__startswith="refund_by_hand")
        amounts = list(entries.order_by("pk").values_list("amount", flat=True))
        assert (sum(amounts), audit()) == (self.gateway.kept(), [])
        return amounts


def owed():
    return [refund.net_amount for refund in refunds_needing_attention()]


def refunded_taxes():
    return list(Refund.objects.filter(status="succeeded").values_list("tax", flat=True))


def published(topic):
    return [event.payload for event in Event.objects.filter(topic=topic).order_by("pk")]
