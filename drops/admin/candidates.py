"""The lists of raffle entries and waitlist places. Only services write them."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.admin_base import LongListMixin, NothingToDo, ReadOnlyMixin, ShopAdmin, act_on_each
from core.validation import is_text
from drops import services
from drops.demand import longest_waitlists
from drops.models import Candidate, Entry, Place, Stage
from orders.admin.orders import order_link

# The page that asks for the reason has a field for each, and Django accepts 1,000 fields.
MOST_REMOVED = 500
_LONGEST_REASON = 500


class CandidateAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    list_display_links = None

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.list_display

    @admin.display(description=gettext_lazy("status"))
    def outcome(self, candidate: Candidate) -> str:
        if candidate.stage in {Stage.WITHDRAWN, Stage.REMOVED}:
            return candidate.get_stage_display()
        return str(candidate.status.label)

    @admin.display(description=gettext_lazy("order"))
    def offer(self, candidate: Candidate) -> str | None:
        return order_link(candidate.order_id) if candidate.order_id else None


@admin.register(Entry)
class EntryAdmin(CandidateAdmin):
    actions = ["remove"]
    list_display = [
        *("ticket", "customer", "variant", "rank", "outcome", "offer"),
        *("reason", "removed_by", "created_at"),
    ]
    list_filter = ["stage"]
    list_select_related = ["customer", "variant__product", "order"]
    search_fields = ["=customer__email", "=ticket"]

    def has_remove_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("drops.change_entry")

    @admin.action(description=gettext_lazy("Remove from the draw"), permissions=["remove"])
    def remove(self, request: HttpRequest, chosen: QuerySet[Entry]) -> HttpResponse | None:
        entries = list(chosen[: MOST_REMOVED + 1])
        if len(entries) > MOST_REMOVED:
            text = _("Nothing was removed. Choose up to %(most)s entries at a time.")
            messages.error(request, text % {"most": MOST_REMOVED})
            return None
        reason = request.POST.get("reason", "").strip()
        usable = 0 < len(reason) <= _LONGEST_REASON and is_text(reason)
        if usable or not entries:
            act_on_each(
                request, entries, lambda entry: _remove(request, entry, reason), done=_("Removed")
            )
            return None
        context = {
            **self.admin_site.each_context(request),
            "title": _("Remove from the draw"),
            "entries": entries,
            "reason": reason,
            "longest": _LONGEST_REASON,
            "refused": "reason" in request.POST,
        }
        return TemplateResponse(request, "admin/drops/entry/remove.html", context)


def _remove(request: HttpRequest, entry: Entry, reason: str) -> None:
    if not services.remove_entry(entry_id=entry.pk, reason=reason, actor=str(request.user)):
        text = _("%(entry)s has been removed already, and keeps its first reason.")
        raise NothingToDo(text % {"entry": entry})


@admin.register(Place)
class PlaceAdmin(CandidateAdmin):
    list_before_template = "admin/drops/place/longest.html"
    list_display = ["customer", "variant", "outcome", "offer", "reason", "created_at"]
    list_filter = ["stage"]
    list_select_related = ["customer", "variant__product", "order"]
    search_fields = ["=customer__email", "variant__product__title"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {**(extra_context or {}), "longest": longest_waitlists(20)}
        return super().changelist_view(request, context)
