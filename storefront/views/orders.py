"""A buyer's orders: paying, cancelling and ordering again."""

from typing import Any
from uuid import uuid4

from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.guests import guest_id_in
from accounts.models import User
from accounts.verification import is_confirmed_elsewhere
from branding.consent import ticked_in
from core.db import await_standby
from core.errors import WrongState
from invoices.selectors import invoices_context
from orders import services
from orders.cart.guest_accounts import join_guest_orders
from orders.cart.reorder import refill_cart, require_over
from orders.changes.cancel_order import cancel_unpaid_order
from orders.links import private_url
from orders.models import Order
from orders.refunds.send import left_to_refund
from orders.selectors import load_details
from payments.errors import PaymentDeclined, PaymentInProgress
from payments.gateways import gateway_names, ways_to_pay
from storefront.forms import PayForm, cleaned
from storefront.order_access import OpenedOrder, order_action, order_page, orders_in_reach
from storefront.order_history import history_context
from storefront.order_standing import standings_of
from storefront.pages import page
from storefront.return_form import return_context
from storefront.shoppers import new_guest, shopper_of
from storefront.typed_checkout import TypedCheckout


@page
def order_list(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User):
        join_guest_orders(account=request.user)
    elif not guest_id_in(request):
        return redirect_to_login(request.get_full_path())
    pages = Paginator(orders_in_reach(request).order_by("-id"), 20)
    shown = pages.get_page(request.GET.get("page"))
    load_details(orders := list(shown))
    await_standby()
    unproven = isinstance(request.user, User) and is_confirmed_elsewhere(request.user)
    rows = list(zip(orders, standings_of(orders), strict=True))
    context = {"orders": orders, "rows": rows, "page": shown, "confirmed_elsewhere": unproven}
    return render(request, "storefront/order_list.html", context)


@order_page
def order_detail(request: HttpRequest, opened: OpenedOrder) -> HttpResponse:
    await_standby()
    refused = request.session.pop(refused_return_key(opened.order), {})
    return show_order(request, opened, typed_return=refused)


def show_order(
    request: HttpRequest, opened: OpenedOrder, *, typed_return: dict[str, str]
) -> HttpResponse:
    order = opened.order
    context = {
        **gateway_context(order.payments[-1].gateway if order.payments else None),
        **history_context(order),
        **invoices_context(order),
        **return_context(order, typed_return),
        "order": order,
        "standing": standings_of([order])[0],
        "link_query": opened.query,
        "private_url": private_url(order) if opened.customer.is_guest else "",
        "confirming": _is_confirming(order),
        "last_payment": order.payments[-1] if order.payments else None,
        "request_id": uuid4().hex,
    }
    return render(request, "storefront/order_detail.html", context)


@order_page
def order_progress(request: HttpRequest, opened: OpenedOrder) -> HttpResponse:
    return JsonResponse({"done": not _is_confirming(opened.order)})


@order_action
def pay(request: HttpRequest, opened: OpenedOrder) -> HttpResponse | None:
    shown = cleaned(PayForm(request.POST))["total"]
    order = opened.order
    accepted = ticked_in(request.POST) if order.is_payable and not order.terms_version else None
    if to_gateway := start_paying(request, opened.customer, order, shown, accepted):
        opened.remember_key(to_gateway)
    return to_gateway


@order_action
def cancel(request: HttpRequest, opened: OpenedOrder) -> None:
    _require_refund_as_shown(opened.order, request.POST.get("refunding"))
    cancel_it = cancel_unpaid_order if "unpaid" in request.POST else services.cancel_order
    cancel_it(customer=opened.customer, order_id=opened.order.pk)


def _require_refund_as_shown(order: Order, shown: str | None) -> None:
    if order.status == Order.Status.PAID and shown not in {None, str(left_to_refund(order))}:
        text = _(
            "The refund has changed since you opened the page, so the order was not cancelled. "
            "Look at it, and cancel again if you still want to."
        )
        raise WrongState(text)


@order_action
def order_again(request: HttpRequest, opened: OpenedOrder) -> HttpResponse:
    """Into the visitor's own cart, for a link never makes its holder the order's customer."""
    require_over(opened.order)
    shopper = shopper_of(request) or new_guest(request)
    refill_cart(customer=shopper, order=opened.order)
    TypedCheckout.like(opened.order, shopper).keep(request)
    return redirect("storefront:checkout")


def start_paying(
    request: HttpRequest,
    customer: User,
    order: Order,
    shown_total: int | None,
    terms_version: int | None = None,
) -> HttpResponse | None:
    """The way to the gateway's page, if the buyer is needed there."""
    details = {"token": request.POST.get("token")} if "token" in request.POST else {}
    try:
        order = services.pay_order(
            customer=customer,
            order_id=order.pk,
            details=details,
            expected_total=shown_total,
            terms_version=terms_version,
            gateway=request.POST.get("gateway") or gateway_names()[0],
        )
    except (PaymentInProgress, PaymentDeclined):
        return None  # The order's page says so.
    return HttpResponseRedirect(order.redirect_url) if order.redirect_url else None


def gateway_context(chosen: str | None) -> dict[str, Any]:
    names, ways = gateway_names(), ways_to_pay()
    return {
        "ways_to_pay": ways,
        "chosen_gateway": chosen if chosen in names else names[0],
        "is_sandbox": "sandbox" in names,
        "takes_no_money": names == ["sandbox"],
        "gateway_name": ways[0].name if names in (["stripe"], ["toss"]) else None,
    }


def _is_confirming(order: Order) -> bool:
    return any(payment.is_being_confirmed for payment in order.payments)


def refused_return_key(order: Order) -> str:
    return f"refused_return:{order.pk}"
