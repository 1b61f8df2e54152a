from typing import Any

from django import template

from core.permissions import has_any_perm
from orders.models import Order
from orders.permissions import AMEND, SEE_AMOUNTS
from orders.refunds.flags import FlagDetails, flag_details

register = template.Library()


@register.simple_tag
def flag_card(order: Order, user: Any) -> dict[str, FlagDetails | bool | None]:
    return {
        "details": flag_details(order) if has_any_perm(user, SEE_AMOUNTS) else None,
        "may_clear": has_any_perm(user, AMEND),
    }
