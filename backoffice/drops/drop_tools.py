"""What a drop's page offers besides its form: pausing, resuming, ending and finding products."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.model_admin import NothingToDo, ShopAdmin, act_on_each
from backoffice.drops.product_picker import find_products, ids_among
from catalog.models import Drop
from core.errors import ShopError
from drops import services
from waiting_room.queue import queue_length


class DropToolsMixin(ShopAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("products/", view(self.products_view), name="catalog_drop_products"),
            path("<int:drop_id>/pause/", view(self.pause_view), name="catalog_drop_pause"),
            path("<int:drop_id>/end/", view(self.end_view), name="catalog_drop_end"),
            *super().get_urls(),
        ]

    def products_view(self, request: HttpRequest) -> HttpResponse:
        """The rows that the picker shows for what was typed."""
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        found = find_products(
            request.GET.get("q", ""),
            besides=ids_among(request.GET.get("chosen", "").split(",")),
            drop_id=next(iter(ids_among([request.GET.get("drop")])), None),
        )
        return render(request, "admin/catalog/drop/picker_found.html", found)

    def pause_view(self, request: HttpRequest, drop_id: int) -> HttpResponse:
        """The button names the state that it wants, so a second tap does not undo the first."""
        drop = self._drop_to_change(request, drop_id)
        if request.method == "POST":
            self._set_paused(request, [drop], paused="resume" not in request.POST)
        return redirect("admin:catalog_drop_change", drop.pk)

    def end_view(self, request: HttpRequest, drop_id: int) -> HttpResponse:
        drop = self._drop_to_change(request, drop_id)
        if drop.has_ended:
            messages.info(request, _("%(name)s has ended already.") % {"name": drop})
        elif request.method == "POST":
            self._end(request, drop)
        else:
            context = {"title": _("End the drop"), "opts": self.opts, "original": drop}
            context |= {"waiting": queue_length(drop.sale_id)}
            context |= self.admin_site.each_context(request)
            return render(request, "admin/catalog/drop/end.html", context)
        return redirect("admin:catalog_drop_change", drop.pk)

    @admin.action(description=gettext_lazy("Pause the sale"), permissions=["change"])
    def pause(self, request: HttpRequest, drops: QuerySet[Drop]) -> None:
        self._set_paused(request, drops, paused=True)

    @admin.action(description=gettext_lazy("Resume the sale"), permissions=["change"])
    def resume(self, request: HttpRequest, drops: QuerySet[Drop]) -> None:
        self._set_paused(request, drops, paused=False)

    def _drop_to_change(self, request: HttpRequest, drop_id: int) -> Drop:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return get_object_or_404(Drop, pk=drop_id)

    def _set_paused(self, request: HttpRequest, drops: Iterable[Drop], *, paused: bool) -> None:
        done = _("Paused") if paused else _("Resumed")

        def change(drop: Any) -> None:
            if drop.has_ended:
                raise NothingToDo(_("%(name)s has ended already.") % {"name": drop})
            if drop.paused == paused:
                text = _("%(name)s is paused already.") if paused else _("%(name)s is not paused.")
                raise NothingToDo(text % {"name": drop})
            services.update_drop(drop_id=drop.pk, paused=paused)
            self.log_change(request, drop, done)

        act_on_each(request, drops, change, done=done)

    def _end(self, request: HttpRequest, drop: Drop) -> None:
        try:
            services.end_drop(drop_id=drop.pk)
        except ShopError as refusal:
            messages.error(request, refusal.detail)
        else:
            self.log_change(request, drop, _("Ended"))
            messages.success(request, _("%(name)s has ended.") % {"name": drop})
