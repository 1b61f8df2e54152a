"""The page on which staff review a product's orders and raffle entries that look alike."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.models import Product
from drops.models import Entry
from drops.selectors import lookalike_entries
from orders.limits.lookalikes import Group, lookalike_orders
from orders.models import Order

GROUPS_ON_A_PAGE = 50


class _Tab(NamedTuple):
    label: Any
    model: type[Model]
    find: Callable[[int], Sequence[Group[Any]]]
    action: str  # Of the model's own list, which checks the permission and asks before it acts.

    @property
    def admin(self) -> Any:
        return admin.site.get_model_admin(self.model)


_TABS = {
    "orders": _Tab(gettext_lazy("Orders"), Order, lookalike_orders, "cancel"),
    "entries": _Tab(gettext_lazy("Raffle entries"), Entry, lookalike_entries, "remove"),
}


def review(request: HttpRequest, product_id: int) -> HttpResponse:
    tabs = {name: tab for name, tab in _TABS.items() if tab.admin.has_view_permission(request)}
    shown = request.GET.get("show") or next(iter(tabs), "")
    if shown not in tabs:
        raise PermissionDenied
    product, tab = get_object_or_404(Product, pk=product_id), tabs[shown]
    act, _name, label = tab.admin.get_actions(request).get(tab.action, (None, "", ""))
    if request.method == "POST":
        if act is None:
            raise PermissionDenied
        return _act(request, tab, act) or HttpResponseRedirect(request.get_full_path())
    groups = Paginator(tab.find(product.pk), GROUPS_ON_A_PAGE)
    is_drawn = product.raffles.filter(finished_at=None, drawn_at__isnull=False).exists()
    context = {
        **admin.site.each_context(request),
        "title": _("Buyers of %(product)s who look alike") % {"product": product},
        "tabs": tabs,
        "shown": shown,
        "page": groups.get_page(request.GET.get("p")),
        "is_drawn": is_drawn,
        "action": "" if shown == "entries" and is_drawn else label,
    }
    return TemplateResponse(request, "admin/drops/alike.html", context)


def _act(request: HttpRequest, tab: _Tab, act: Callable[..., Any]) -> HttpResponse | None:
    ticked = request.POST.getlist(ACTION_CHECKBOX_NAME)
    ids = [each for each in ticked if each.isdecimal() and len(each) < 19]
    if not ids:
        messages.warning(request, _("Nothing was changed. Tick some first."))
        return None
    response: HttpResponse | None = act(
        tab.admin, request, tab.admin.get_queryset(request).filter(pk__in=ids).order_by("pk")
    )
    return response
