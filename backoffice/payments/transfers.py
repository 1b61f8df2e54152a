"""Payments and refunds, and above all those that need a person."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.model_admin import LongListMixin, NothingToDo, ReadOnlyMixin, act_on_each
from backoffice.orders.orders import order_link
from backoffice.payments.refund_failures import report_failed_refund
from backoffice.payments.stuck_payments import SettlePaymentForm, SettleRefundForm, SettlingAdmin
from core.money import format_money
from orders import services
from orders.paying import stuck
from payments.models import Payment, Refund
from payments.selectors import payments_needing_attention, refunds_needing_attention
from payments.services import clear_note


class AttentionFilter(admin.SimpleListFilter):
    title, parameter_name = gettext_lazy("attention"), "attention"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("needed", _("Needs a person"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        if queryset.model is Payment:
            return queryset & payments_needing_attention()
        return queryset & refunds_needing_attention()


class _TransferAdmin(ReadOnlyMixin, LongListMixin, SettlingAdmin):
    list_display = ["created_at", "order", "money", "state", "attention"]
    list_filter = [AttentionFilter, "status"]
    ordering = ["-created_at"]
    search_fields = ["reference__exact"]
    search_help_text = gettext_lazy("The gateway's reference.")
    fields = ["id", *list_display, "reference", "failure_reason", "ask_at"]

    @admin.display(description=gettext_lazy("Status"), ordering="status")
    def state(self, transfer: Payment | Refund) -> str:
        status = transfer.get_status_display()
        if isinstance(transfer, Refund) and transfer.superseded:
            return _("%(status)s, and no longer owed") % {"status": status}
        if transfer.settled_by_hand:
            return _("%(status)s, settled by hand") % {"status": status}
        return status

    @admin.action(description=gettext_lazy("Mark as dealt with"), permissions=["act"])
    def dismiss(self, request: HttpRequest, transfers: QuerySet[Any]) -> None:
        def clear(transfer: Payment | Refund) -> None:
            if not transfer.attention:
                text = _("%(transfer)s has no note to deal with. If it is stuck, open it.")
                raise NothingToDo(text % {"transfer": transfer})
            if isinstance(transfer, Refund) and transfer.is_owed:
                stuck.give_up_refund(
                    refund_id=transfer.pk,
                    paid_back=True,
                    reason=_("Marked as dealt with."),
                    actor=str(request.user),
                )
            elif not clear_note(transfer):
                raise NothingToDo(_("One of these changed a moment ago. Look again."))
            self.log_change(
                request,
                transfer,
                _("Dealt with: %(attention)s") % {"attention": transfer.attention},
            )

        act_on_each(request, transfers, clear, done=_("Dealt with"))


@admin.register(Payment)
class PaymentAdmin(_TransferAdmin):
    actions = ["dismiss"]
    settle_form = SettlePaymentForm

    @admin.display(description=gettext_lazy("Order"))
    def order(self, payment: Payment) -> str:
        return order_link(payment.subject)

    @admin.display(description=gettext_lazy("Amount"))
    def money(self, payment: Payment) -> str:
        return format_money(payment.amount, payment.currency)


@admin.register(Refund)
class RefundAdmin(_TransferAdmin):
    list_select_related = ["payment"]
    actions = ["send_again", "dismiss"]
    settle_form = SettleRefundForm

    @admin.display(description=gettext_lazy("Order"))
    def order(self, refund: Refund) -> str:
        return order_link(refund.payment.subject)

    @admin.display(description=gettext_lazy("Amount"))
    def money(self, refund: Refund) -> str:
        return format_money(refund.amount, refund.payment.currency)

    @admin.action(description=gettext_lazy("Send again"), permissions=["act"])
    def send_again(self, request: HttpRequest, refunds: QuerySet[Refund]) -> None:
        def retry(refund: Refund) -> None:
            services.retry_refund(refund_id=refund.pk, actor=str(request.user))
            report_failed_refund(request, order_id=refund.payment.subject, cause=refund.cause)

        act_on_each(request, refunds, retry, done=_("Sent again"))
