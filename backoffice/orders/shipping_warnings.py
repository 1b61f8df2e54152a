"""Why someone should think twice before shipping. For a flag, the services refuse too."""

from collections.abc import Iterable

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from orders.models import Order, OrderLine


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
