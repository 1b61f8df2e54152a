"""The pages on which staff ask the gateway about a payment or refund, or settle it by hand."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.widgets import UnfoldAdminRadioSelectWidget, UnfoldAdminTextInputWidget

from backoffice.base.model_admin import ShopAdmin
from core.errors import ShopError
from orders.paying import stuck
from payments.gateways.base import State
from payments.models import Payment, Refund, Status

_ANSWERS = {
    State.SUCCEEDED: _("The gateway says that it succeeded."),
    State.FAILED: _("The gateway says that it failed."),
    State.PENDING: _("The gateway says that it is not finished yet."),
    State.NOT_FOUND: _("The gateway has no record of it."),
}
_UP_TO_DATE = _("It succeeded. Any refund or dispute that the gateway reports is on the order.")


class SettleForm(forms.Form):
    decision = forms.ChoiceField(label=_("What happened"), widget=UnfoldAdminRadioSelectWidget)
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("How you know. It goes on the order's timeline, which only staff see."),
        max_length=500,
        widget=UnfoldAdminTextInputWidget,
    )

    def save(self, actor: str) -> None:
        raise NotImplementedError


class SettlePaymentForm(SettleForm):
    reference = forms.CharField(
        label=_("Gateway reference"),
        help_text=_("If the money was taken: Stripe's Checkout Session id, or Toss's paymentKey."),
        max_length=255,
        required=False,
        widget=UnfoldAdminTextInputWidget,
    )

    def __init__(self, data: Any, transfer: Payment) -> None:
        super().__init__(data)
        self.payment = transfer
        self.fields["decision"].choices = [  # type: ignore[attr-defined]
            ("taken", _("The money was taken. Pay the order with it, or else refund it.")),
            ("not_taken", _("No money was taken. If any arrives later, it is still recorded.")),
        ]
        if transfer.reference:
            del self.fields["reference"]

    def save(self, actor: str) -> None:
        given = self.cleaned_data
        terms = {"payment_id": self.payment.pk, "reason": given["reason"], "actor": actor}
        if given["decision"] == "taken":
            stuck.confirm_payment(reference=given.get("reference", ""), **terms)
        else:
            stuck.give_up_payment(**terms)


class SettleRefundForm(SettleForm):
    def __init__(self, data: Any, transfer: Refund) -> None:
        super().__init__(data)
        self.refund = transfer
        choices = [("paid_back", _("The customer has the money. Never send this refund again."))]
        if transfer.status == Status.PROCESSING:
            choices.append(("stop", _("The customer is still owed it. Stop sending it for now.")))
        self.fields["decision"].choices = choices  # type: ignore[attr-defined]

    def save(self, actor: str) -> None:
        stuck.give_up_refund(
            refund_id=self.refund.pk,
            paid_back=self.cleaned_data["decision"] == "paid_back",
            reason=self.cleaned_data["reason"],
            actor=actor,
        )


class SettlingAdmin(ShopAdmin):
    """Its pages are not the change form, whose transaction must not wait for a gateway."""

    change_form_outer_before_template = "admin/orders/transfer_actions.html"
    settle_form: type[SettlePaymentForm | SettleRefundForm]

    def has_act_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(f"payments.change_{self.opts.model_name}")

    def get_urls(self) -> list[URLPattern]:
        views = {"ask": require_POST(self.ask_view), "settle": self.settle_view}
        return [
            *(
                path(
                    f"<str:object_id>/{name}/",
                    self.admin_site.admin_view(view),
                    name=f"payments_{self.opts.model_name}_{name}",
                )
                for name, view in views.items()
            ),
            *super().get_urls(),
        ]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["may_act"] = self.has_act_permission(request)
        return super().render_change_form(request, context, *args, **kwargs)

    def ask_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        transfer = self._transfer(request, object_id)
        was_paid = isinstance(transfer, Payment) and transfer.status == Status.SUCCEEDED
        try:
            if answer := stuck.ask_gateway(transfer):
                messages.info(request, _UP_TO_DATE if was_paid else _ANSWERS[answer])
            else:
                messages.warning(request, _("The gateway did not answer."))
        except ShopError as refusal:
            messages.error(request, refusal.detail)
        return self._back_to(transfer)

    def settle_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        transfer = self._transfer(request, object_id)
        form = self.settle_form(request.POST if request.method == "POST" else None, transfer)
        try:
            stuck.require_stuck(transfer)
            if form.is_valid():
                form.save(actor=str(request.user))
                self.log_change(request, transfer, form.cleaned_data["reason"])
                messages.success(request, _("Recorded, and noted on the order's timeline."))
                return self._back_to(transfer)
        except ShopError as refusal:
            messages.error(request, refusal.detail)
            transfer.refresh_from_db()
            if not transfer.can_be_settled_by_hand:
                return self._back_to(transfer)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Settle by hand"),
            "opts": self.opts,
            "original": transfer,
            "payment": transfer.payment if isinstance(transfer, Refund) else transfer,
            "form": form,
        }
        return TemplateResponse(request, "admin/orders/settle.html", context)

    def _transfer(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_act_permission(request):
            raise PermissionDenied
        if transfer := self.get_object(request, object_id):
            return transfer
        raise Http404

    def _back_to(self, transfer: Payment | Refund) -> HttpResponse:
        page = f"admin:payments_{self.opts.model_name}_change"
        return HttpResponseRedirect(reverse(page, args=[transfer.pk]))
