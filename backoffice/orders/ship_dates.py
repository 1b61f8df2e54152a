"""The page on which staff move a product's ship date."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from unfold.widgets import (
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
    UnfoldBooleanWidget,
)

from backoffice.base.submissions import form_token, spend_token, was_shown
from catalog.models import Product
from core.errors import IdempotencyKeyReused, Invalid, ShopError, WrongState
from core.permissions import has_any_perm
from orders import services
from orders.models import ShipDateChange
from orders.models.pre_orders import MAX_MESSAGE_LENGTH
from orders.permissions import MOVE_SHIP_DATE
from orders.selectors import waiting_lines


class ShipDateForm(forms.Form):
    ships_on = forms.DateField(
        label=gettext_lazy("Ships on"),
        help_text=gettext_lazy("Choose today to put the orders on the pick list now."),
        widget=UnfoldAdminTextInputWidget({"type": "date"}),
    )
    notify = forms.BooleanField(
        label=gettext_lazy("Mail the buyers who have paid"),
        required=False,
        widget=UnfoldBooleanWidget,
    )
    message = forms.CharField(
        label=gettext_lazy("Message"),
        help_text=gettext_lazy("Optional. The mail gives the items and the date, and then this."),
        max_length=MAX_MESSAGE_LENGTH,
        required=False,
        widget=UnfoldAdminTextareaWidget({"rows": 5}),
    )


def ship_date_view(request: HttpRequest, product_id: int) -> HttpResponse:
    if not has_any_perm(request.user, MOVE_SHIP_DATE):
        raise PermissionDenied
    product = get_object_or_404(Product, pk=product_id)
    latest = ShipDateChange.objects.filter(product=product).last()
    # With no date filled in, pressing the button once more mails nobody again.
    form = ShipDateForm(
        request.POST if request.method == "POST" else None, initial={"notify": True}
    )
    if form.is_valid() and _move(request, form, product, latest):
        return HttpResponseRedirect(request.path)
    waiting = waiting_lines(product.pk, due_on=product.ships_on).order_by("ships_on")
    context = {
        **admin.site.each_context(request),
        "title": _("Ship date of %(product)s") % {"product": product},
        "product": product,
        "form": form,
        "waiting": waiting.values("ships_on").annotate(orders=Count("order", distinct=True)),
        "latest": latest,
        "latest_id": latest and latest.pk,
        "unsent": latest.moved.filter(announced=False).count() if latest and latest.notify else 0,
    }
    return TemplateResponse(request, "admin/orders/ship_date.html", context)


def _move(request: HttpRequest, form: Any, product: Product, latest: ShipDateChange | None) -> bool:
    try:
        given = form.cleaned_data | {"request_id": form_token(request).hex}
        earlier = ShipDateChange.objects.filter(product=product, request_id=given["request_id"])
        if not was_shown(request, latest and latest.pk) and not earlier.exists():
            raise WrongState(
                _("The date has been moved since you opened the page. Look, then send it again.")
            )
        change, made = services.move_ship_date(
            product_id=product.pk, actor=str(request.user), **given
        )
    except IdempotencyKeyReused:
        spend_token(request)
        form.add_error(None, _("This page has been sent once already. Look, then send it again."))
    except Invalid as refusal:
        form.add_error(None, refusal.extra["errors"])
    except ShopError as refusal:
        form.add_error(None, refusal.detail)
    else:
        _report(request, change, made=made)
    return not form.errors


def _report(request: HttpRequest, change: ShipDateChange, *, made: bool) -> None:
    if not made:
        messages.info(request, _("This form was sent twice, and saved once."))
        return
    text = ngettext(
        "The date is set for the product and %(count)d order.",
        "The date is set for the product and %(count)d orders.",
        change.order_count,
    )
    messages.success(request, text % {"count": change.order_count})
    if change.notify and change.order_count:
        messages.success(request, _("The buyers who have paid are being mailed."))
