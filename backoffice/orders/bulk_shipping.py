"""Ship on the list of orders asks first, since it mails every buyer and cannot be undone."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from backoffice.orders import order_actions
from backoffice.orders.warnings import shipping_warnings
from orders.after_sale import unshipped_units
from orders.models import Order
from orders.selectors import load_details

MOST_TO_SHIP = 1000


def confirm_and_ship(request: HttpRequest, orders: QuerySet[Order]) -> HttpResponse | None:
    if "confirmed" in request.POST:
        order_actions.ship(request, orders)
        return None
    shown = list(orders[: MOST_TO_SHIP + 1])
    if len(shown) > MOST_TO_SHIP:
        message = _("Nothing was changed. Ship up to %(most)d orders at a time.")
        messages.error(request, message % {"most": MOST_TO_SHIP})
        return None
    load_details(shown)
    rows = [(order, _why_it_stays(order)) for order in shown]
    context = admin.site.each_context(request) | {
        "opts": Order._meta,
        "title": _("Ship"),
        "rows": rows,
        "chosen": [order for order, reason in rows if not reason],
    }
    return TemplateResponse(request, "admin/orders/confirm_ship.html", context)


def _why_it_stays(order: Order) -> str:
    if order.status == Order.Status.SHIPPED:
        return _("%(order)s has been shipped already.") % {"order": order}
    if not order.is_paid:
        return _("Stays as it is")
    if warnings := shipping_warnings(order, unshipped_units(order)):
        return _("%(warning)s Open it to ship it anyway.") % {"warning": warnings[0]}
    return ""
