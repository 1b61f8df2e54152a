"""The forms that give money back."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from core.errors import WrongState
from core.forms import MoneyField
from core.money import format_money
from orders import services
from orders.admin.order_page.base_form import OrderForm, UnshippedUnitsForm, reason_field
from orders.admin.refund_failures import report_refund
from orders.models import Order
from orders.services.after_sale.cancelling_units import price_cancellation
from orders.services.after_sale.changes import in_words
from orders.services.refunding import left_to_refund


class RefundForm(OrderForm):
    title = gettext_lazy("Refund an amount")
    explanation = gettext_lazy(
        "The money goes back the way that it was paid, and no unit is cancelled or restocked. "
        "A refund cannot be undone."
    )
    button = gettext_lazy("Refund")
    changes = "goodwillrefunds"

    amount = MoneyField(label=gettext_lazy("Amount"), widget=forms.NumberInput)
    reason = reason_field(required=True)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["amount"].help_text = _("%(left)s of %(total)s is left to refund.") % {
            "left": format_money(left_to_refund(self.order), self.order.currency),
            "total": format_money(self.order.total, self.order.currency),
        }

    @classmethod
    def require_possible(cls, order: Order) -> None:
        if not left_to_refund(order):
            raise WrongState(_("This order has nothing left to refund."))

    def state(self) -> Any:
        # A refund that failed leaves the amount as it was, and may still be sent again.
        return left_to_refund(self.order), self.order.goodwillrefunds.count()

    def save(self) -> bool:
        goodwill, made = services.refund_order(
            order_id=self.order.pk,
            request_id=self.request_id,
            actor=self.actor,
            **self.cleaned_data,
        )
        if not made:
            self.report_repeat()
        report_refund(self.request, order_id=self.order.pk, cause=goodwill.cause)
        return True


class CancelUnitsForm(UnshippedUnitsForm):
    """Takes two steps, since the refund depends on the units and must be seen first."""

    title = gettext_lazy("Cancel some units")
    explanation = gettext_lazy(
        "They go back on sale, and what was paid for them is refunded. "
        "You see the amount before anything is done."
    )
    button: StrOrPromise = gettext_lazy("Continue")
    changes = "cancellations"

    reason = reason_field(required=False)
    announced = ""

    def save(self) -> bool:
        if not self.is_repeat and not self._is_agreed():
            return False
        cancellation, made = services.cancel_units(
            order_id=self.order.pk,
            request_id=self.request_id,
            lines=self.line_units,
            reason=self.cleaned_data["reason"],
            actor=self.actor,
        )
        self.report(made, _("Cancelled %(units)s.") % {"units": in_words(self.units.items())})
        report_refund(self.request, order_id=self.order.pk, cause=cancellation.cause)
        return True

    def _is_agreed(self) -> bool:
        amount = price_cancellation(self.order, self.units)
        facts = {
            "units": in_words(self.units.items()),
            "amount": format_money(amount, self.order.currency),
        }
        self.announced = _("This cancels %(units)s and refunds %(amount)s.") % facts
        self.button = _("Cancel units and refund %(amount)s") % facts
        return self.data.get("announced") == self.announced
