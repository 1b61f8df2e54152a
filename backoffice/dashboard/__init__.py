"""The admin's home page. However many staff watch it, it is worked out once every few seconds."""

from typing import Any

from django.core.cache import cache
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from backoffice.dashboard.announcements import announcements_under_way
from backoffice.dashboard.attention import backlogs, faults, rates_to_correct, without_refused_links
from backoffice.dashboard.backups import backup_report
from backoffice.dashboard.checklist import checklist_for
from backoffice.dashboard.live import on_sale
from backoffice.dashboard.sales import PERIODS, orders_to_ship, sales_over
from core.permissions import has_any_perm

_SECONDS = 3
# A shop may have a rate for each postal code, and all are read.
_RATES_SECONDS = 60


def add_dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    name = request.GET["period"] if request.GET.get("period") in PERIODS else "hour"
    period = PERIODS[name]
    context |= {
        "title": _("Dashboard"),
        "periods": PERIODS,
        "period": period,
        "now": timezone.now(),
    }
    context["live"] = cache.get_or_set(f"dashboard:live:{get_language()}", on_sale, _SECONDS)
    context["checklist"] = checklist_for(request.user)
    context["concerns"] = []
    if request.user.has_perm("orders.view_order"):
        waiting = cache.get_or_set(f"dashboard:backlogs:{get_language()}", backlogs, _SECONDS)
        context["concerns"] += without_refused_links(request, waiting or {})
        context["sales"] = cache.get_or_set(
            f"dashboard:{name}", lambda: sales_over(period), period.cache_seconds
        )
    if has_any_perm(request.user, ["orders.view_order", "orders.fulfil_order"]):
        context["to_ship"] = cache.get_or_set("dashboard:to_ship", orders_to_ship, _SECONDS)
    if has_any_perm(request.user, ["orders.view_order", "catalog.change_product"]):
        context["concerns"] += cache.get_or_set(
            f"dashboard:faults:{get_language()}", faults, _SECONDS
        )
    if request.user.has_perm("orders.view_taxrate"):
        key = f"dashboard:rates:{get_language()}"
        strays = cache.get_or_set(key, rates_to_correct, _RATES_SECONDS)
        context["concerns"] += without_refused_links(request, strays or {})
    if request.user.is_superuser:
        report = cache.get_or_set(f"dashboard:backups:{get_language()}", backup_report, _SECONDS)
        warnings, context["backups"] = report or ([], [])
        context["concerns"] += warnings
    if request.user.has_perm("newsletter.view_announcement"):
        context["announcements"] = cache.get_or_set(
            "dashboard:announcements", announcements_under_way, _SECONDS
        )
    return context
