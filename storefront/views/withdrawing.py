"""Withdrawing from the contract: with an order's number and address, or from its own page."""

from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.dates import format_moment
from core.errors import Invalid, ShopError, Throttled
from core.rate_limits import address_limit
from orders import events, services
from orders.after_sale import with_whole_sets
from orders.changes.withdrawals import (
    last_day,
    require_withdrawal_on,
    withdraw_by_email_in_even_time,
)
from orders.changes.withdrawn_goods import withdrawable_units
from orders.models import OrderLine
from orders.models.withdrawals import MAX_ITEMS_LENGTH, MAX_NAME_LENGTH
from storefront.forms import cleaned
from storefront.order_access import OpenedOrder, order_action, order_page
from storefront.pages import in_words, same_origin_or_csrf_token, step_page
from storefront.shoppers import count_write


class _Statement(forms.Form):
    request_id = forms.CharField(max_length=64, widget=forms.HiddenInput)
    name = forms.CharField(
        label=gettext_lazy("Your name (optional)"),
        max_length=MAX_NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"autocomplete": "name"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        data = request.POST if request.method == "POST" else None
        super().__init__(data, initial={"request_id": uuid4().hex})


class _ByEmailForm(_Statement):
    order = forms.RegexField(
        r"^#?[0-9]{1,18}$",
        label=gettext_lazy("Order number"),
        strip=True,
        error_messages={"invalid": gettext_lazy("Type the number as it is in our email.")},
        widget=forms.TextInput({"inputmode": "numeric"}),
    )
    email = forms.EmailField(
        label=gettext_lazy("The order's email address"),
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    items = forms.CharField(
        label=gettext_lazy("Only these items (optional)"),
        help_text=gettext_lazy("Leave this empty to withdraw from the whole order."),
        max_length=MAX_ITEMS_LENGTH,
        required=False,
    )
    field_order = ["order", "email", "name", "items"]

    def clean_order(self) -> int:
        return int(self.cleaned_data["order"].removeprefix("#"))


class _UnitsForm(_Statement):
    def __init__(self, request: HttpRequest, left: Mapping[OrderLine, int]) -> None:
        super().__init__(request)
        for line, most in left.items():
            # One that has run out stays in a form that is sent, so that a repeat is the same.
            if most or f"line{line.pk}" in self.data:
                self.fields[f"line{line.pk}"] = forms.IntegerField(
                    label=str(line.translated),
                    help_text=_("Up to %(left)d.") % {"left": most},
                    min_value=0,
                    required=False,
                    widget=forms.NumberInput({"max": most}),
                )

    @property
    def lines(self) -> list[services.LineUnits] | None:
        """None is everything. A number that was typed narrows it, whatever is ticked."""
        lines = [
            services.LineUnits(int(name.removeprefix("line")), count)
            for name, count in self.cleaned_data.items()
            if name.startswith("line") and count
        ]
        if not lines and self.data.get("scope") != "all":
            raise Invalid(_("Choose at least one unit."))
        return lines or None


class _AnswerForm(forms.Form):
    withdrawal = forms.IntegerField()
    answer = forms.ChoiceField(choices=[("confirm", ""), ("take_back", "")])


@same_origin_or_csrf_token
@step_page
def withdraw(request: HttpRequest) -> HttpResponse:
    """Nothing that it shows depends on whether there is such an order."""
    require_withdrawal_on()
    form, status = _ByEmailForm(request), 200
    context: dict[str, Any] = {"form": form}
    if form.is_valid() and "change" not in request.POST:
        context["statement"] = data = form.cleaned_data
        if "confirm" in request.POST:
            try:
                address_limit(request, "withdrawal").add()
                given = {name: data[name] for name in ("email", "request_id", "name", "items")}
                withdraw_by_email_in_even_time(order_id=data["order"], **given)
                context["sent_at"] = format_moment(timezone.localtime())
            except ShopError as refusal:
                context["problem"], status = _problem(refusal), refusal.status
    return render(request, "storefront/withdraw.html", context, status=status)


def _problem(refusal: ShopError) -> str:
    if isinstance(refusal, Throttled):
        return _(
            "This was not sent, because there have been too many tries. You can withdraw on your "
            "order's page, which each of our emails links to, or by writing to us."
        )
    return in_words(refusal)


@order_page
def withdraw_from_order(request: HttpRequest, opened: OpenedOrder) -> HttpResponse:
    require_withdrawal_on()
    order, problem = opened.order, ""
    form = _UnitsForm(request, with_whole_sets(order, withdrawable_units(order)))
    if form.is_valid():
        try:
            count_write(opened.customer)
            services.withdraw(
                customer=opened.customer,
                order_id=order.pk,
                request_id=form.cleaned_data["request_id"],
                name=form.cleaned_data["name"],
                lines=form.lines,
            )
        except ShopError as refusal:
            problem = in_words(refusal)
        else:
            messages.success(request, _("We have received your withdrawal, and sent you an email."))
            return redirect(opened.path + opened.query)
    context = {"order": order, "form": form, "problem": problem, "link_query": opened.query}
    # A new key, since the one that was sent may have been used for something else.
    context |= {"last_day": last_day(order), "request_id": uuid4().hex}
    return render(request, "storefront/withdraw_from_order.html", context)


@order_action
def answer(request: HttpRequest, opened: OpenedOrder) -> None:
    """Whether a withdrawal that came with no sign-in was the buyer's own."""
    data = cleaned(_AnswerForm(request.POST))
    named = {"order_id": opened.order.pk, "withdrawal_id": data["withdrawal"]}
    if data["answer"] == "confirm":
        services.confirm_withdrawal(customer=opened.customer, **named)
        messages.success(request, _("Your withdrawal is confirmed."))
    else:
        services.take_back_withdrawal(customer=opened.customer, actor=events.CUSTOMER, **named)
        messages.success(request, _("The withdrawal is taken back."))
