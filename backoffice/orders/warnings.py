"""What staff are warned of before they ship an order, or pay its customer by hand."""

from collections.abc import Collection, Iterable

from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from orders.models import Order, OrderLine
from payments.models import Dispute
from payments.selectors import TAKEN_BY_DISPUTE


def is_early(line: OrderLine) -> bool:
    return line.ships_on is not None and line.ships_on > timezone.localdate()


def shipping_warnings(order: Order, lines: Iterable[OrderLine]) -> list[str]:
    warnings = [
        _("%(line)s is a pre-order that is not due until %(day)s.")
        % {"line": line, "day": date_format(line.ships_on)}
        for line in lines
        if line.ships_on and is_early(line)
    ]
    if order.flag:
        flag = _("This order is flagged: %(flag)s.") % {"flag": order.get_flag_display()}
        warnings.insert(0, flag)
    return warnings


def with_refunds_held_back(order_ids: Collection[int]) -> set[int]:
    """Those of the orders from whose payment an open dispute has taken money."""
    orders = Order.objects.filter(pk__in=order_ids)
    paid_on = dict(orders.values_list("pk", Coalesce("replaces__paid_order", "pk")))
    disputes = Dispute.objects.alias(kept_by_bank=TAKEN_BY_DISPUTE).filter(
        payment__subject__in=paid_on.values(),
        payment__applied=True,
        status=Dispute.Status.OPEN,
        kept_by_bank__gt=0,
    )
    disputed = set(disputes.values_list("payment__subject", flat=True))
    return {pk for pk, paid in paid_on.items() if paid in disputed}
