"""What a list says about each order, beside its status."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.utils.html import format_html_join
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from addresses import problems_in_words
from orders.models import Order, OrderLine
from orders.models.lines import KEPT_UNITS


def with_badge_facts(orders: QuerySet[Order]) -> QuerySet[Order]:
    lines = OrderLine.objects.filter(order=OuterRef("pk"))
    unshipped = lines.alias(left=KEPT_UNITS - F("shipped_quantity")).filter(left__gt=0)
    return orders.annotate(  # type: ignore[no-redef]  # It fills the cached property.
        requires_shipping=_any(lines.filter(requires_shipping=True)),
        has_sent_units=_any(lines.filter(shipped_quantity__gt=0)),
        has_units_due_later=_any(unshipped.filter(ships_on__gt=localdate())),
    )


def _any(lines: QuerySet[OrderLine]) -> IsNull:
    """For `Exists`, PostgreSQL may read every line in the shop to show one page of orders."""
    return IsNull(Subquery(lines.order_by().values("pk")[:1]), False)


def order_badges(order: Order) -> str:
    """For an order from `with_badge_facts`."""
    badges = [(order.status, order.status_label), *_remarks(order)]
    return format_html_join(" ", '<span class="shop-badge {}">{}</span>', badges)


def _remarks(order: Any) -> Iterator[tuple[str, str]]:
    if order.flag:
        yield "flagged", order.get_flag_display()
    if order.is_replacement:
        yield "", order.get_origin_display()
    if order.status not in {Order.Status.PAID, Order.Status.PACKING}:
        return
    if order.has_sent_units:
        yield "packing", _("Partly shipped")
    if order.has_units_due_later:
        yield "", _("Pre-order")
    if not order.requires_shipping:
        yield "", _("Nothing to ship")
    elif order.address and problems_in_words(order.address):
        yield "pending", _("Check the address")
    if order.note:
        yield "", _("Note")
