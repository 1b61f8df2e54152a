"""The lists of raffle entries and waitlist places. Only services write them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.model_admin import (
    LongListMixin,
    NothingToDo,
    ReadOnlyMixin,
    ShopAdmin,
    act_on_each,
)
from backoffice.drops.lookalikes import review
from backoffice.orders.orders import order_link
from core.validation import is_text
from drops import services
from drops.demand import longest_waitlists
from drops.models import Candidate, Entry, Place, Stage
from orders.models import Order

# Each is removed in a transaction of its own, while the merchant waits.
MOST_REMOVED = 500
_LONGEST_REASON = 500


class CandidateAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    actions = ["remove"]
    list_display_links = None
    list_filter = ["stage"]
    list_select_related = ["customer", "variant__product", "order"]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        sees_orders = self.admin_site.get_model_admin(Order).has_view_permission(request)
        return [column for column in self.list_display if sees_orders or column != "offer"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.get_list_display(request)

    def has_remove_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(f"drops.change_{self.opts.model_name}")

    @admin.display(description=gettext_lazy("status"))
    def outcome(self, candidate: Candidate) -> str:
        if candidate.stage in {Stage.WITHDRAWN, Stage.REMOVED}:
            return candidate.get_stage_display()
        return str(candidate.status.label)

    @admin.display(description=gettext_lazy("order"))
    def offer(self, candidate: Candidate) -> str | None:
        return order_link(candidate.order_id) if candidate.order_id else None

    def confirm_and_remove(
        self, request: HttpRequest, chosen: QuerySet[Any], remove: Callable[..., None], title: str
    ) -> HttpResponse | None:
        candidates = list(chosen[: MOST_REMOVED + 1])
        if len(candidates) > MOST_REMOVED:
            text = _("Nothing was removed. Choose up to %(most)s at a time.")
            messages.error(request, text % {"most": MOST_REMOVED})
            return None
        reason = request.POST.get("reason", "").strip()
        usable = 0 < len(reason) <= _LONGEST_REASON and is_text(reason)
        if usable or not candidates:
            act = partial(remove, reason=reason, actor=str(request.user))
            act_on_each(request, candidates, act, done=_("Removed"))
            return None
        context = {
            **self.admin_site.each_context(request),
            "title": title,
            "candidates": candidates,
            "are_entries": self.model is Entry,
            "reason": reason,
            "longest": _LONGEST_REASON,
            "refused": "reason" in request.POST,
        }
        return TemplateResponse(request, "admin/drops/remove.html", context)


@admin.register(Entry)
class EntryAdmin(CandidateAdmin):
    list_display = [
        *("ticket", "customer", "variant", "rank", "outcome", "offer"),
        *("reason", "removed_by", "created_at"),
    ]
    search_fields = ["=customer__email", "=ticket"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(review)
        return [path("alike/<int:product_id>/", view, name="drops_alike"), *super().get_urls()]

    @admin.action(description=gettext_lazy("Remove from the draw"), permissions=["remove"])
    def remove(self, request: HttpRequest, chosen: QuerySet[Entry]) -> HttpResponse | None:
        return self.confirm_and_remove(request, chosen, _remove_entry, _("Remove from the draw"))


@admin.register(Place)
class PlaceAdmin(CandidateAdmin):
    list_before_template = "admin/drops/place/longest.html"
    list_display = ["customer", "variant", "outcome", "offer", "reason", "removed_by", "created_at"]
    search_fields = ["=customer__email", "variant__product__title"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {**(extra_context or {}), "longest": longest_waitlists(20)}
        return super().changelist_view(request, context)

    @admin.action(description=gettext_lazy("Take off the waitlist"), permissions=["remove"])
    def remove(self, request: HttpRequest, chosen: QuerySet[Place]) -> HttpResponse | None:
        return self.confirm_and_remove(request, chosen, _remove_place, _("Take off the waitlist"))


def _remove_entry(entry: Entry, **note: str) -> None:
    if not services.remove_entry(entry_id=entry.pk, **note):
        text = _("%(entry)s has been removed already, and keeps its first reason.")
        raise NothingToDo(text % {"entry": entry})


def _remove_place(place: Place, **note: str) -> None:
    if not services.remove_place(place_id=place.pk, **note):
        text = _("%(place)s is no longer waiting. To take an offer back, cancel its order.")
        raise NothingToDo(text % {"place": place})
