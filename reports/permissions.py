from typing import Any

from core.permissions import has_any_perm
from orders.permissions import SEE_AMOUNTS

# Any one is enough. A report names nobody.
SEE_REPORTS = ("catalog.view_drop", "catalog.view_product", "orders.view_order")


def may_see_reports(user: Any) -> bool:
    return has_any_perm(user, SEE_REPORTS)


def may_see_revenue(user: Any) -> bool:
    return has_any_perm(user, SEE_AMOUNTS)
