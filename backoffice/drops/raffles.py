from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.edits import values_to_save
from backoffice.base.model_admin import NothingToDo, ShopAdmin, act_on_each, time_zone_note
from core.errors import ShopError
from drops import services
from drops.demand import entries_by_size, with_entry_counts
from drops.models import Raffle

_WINDOW = ["entries_open_at", "entries_close_at"]
_TIMES = [*_WINDOW, "pay_within_seconds"]
_FACTS = ["state", "entered", "commitment", "published_seed"]


class RaffleForm(forms.ModelForm):
    class Meta:
        help_texts = {
            "product": gettext_lazy("Nobody can order it as usual until the raffle is finished."),
            "entries_close_at": gettext_lazy("The draw runs by itself at this time."),
            "pay_within_seconds": gettext_lazy(
                "How long a winner has before the unit goes to the next. A day is 86400."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk and (opening := self.fields.get("entries_open_at")):
            opening.required, opening.initial, opening.show_hidden_initial = False, None, False
            opening.help_text = _("Leave it empty to open entries at once.")

    def clean_entries_open_at(self) -> datetime:
        return self.cleaned_data["entries_open_at"] or timezone.now()

    def clean_entries_close_at(self) -> datetime:
        closes_at: datetime = self.cleaned_data["entries_close_at"]
        if closes_at > timezone.now():
            return closes_at
        # It would be drawn at once, which cannot be undone.
        if not self.instance.pk:
            raise forms.ValidationError(_("That time has passed, so nobody could enter."))
        if "entries_close_at" in self.changed_data and not self.instance.drawn_at:
            raise forms.ValidationError(_("That time has passed. To draw at once, use “Draw now”."))
        return closes_at

    def clean(self) -> dict[str, Any] | None:
        # Or a tab from before the draw could be told to save again, which would be refused too.
        if self.instance.drawn_at:
            for name in set(_WINDOW).intersection(self.changed_data):
                self.add_error(name, _("This raffle has been drawn, so its times cannot change."))
        return super().clean()


@admin.register(Raffle)
class RaffleAdmin(ShopAdmin):
    form = RaffleForm
    actions = ["call_off"]
    autocomplete_fields = ["product"]
    change_form_after_template = "admin/drops/raffle/links.html"
    list_display = ["product", "state", "entry_total", *_WINDOW]
    list_select_related = ["product"]
    search_fields = ["product__title"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.draw_view)
        return [path("<int:raffle_id>/draw/", view, name="drops_raffle_draw"), *super().get_urls()]

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        # Django lets a list be filtered by any column, which would spell out the seed.
        return "secret_seed" not in lookup and super().lookup_allowed(lookup, value, request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A draw stays on record, so that anyone can check it."""
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Raffle]:
        return with_entry_counts(super().get_queryset(request))

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        fields = ["product", *_TIMES, *(_FACTS if obj else [])]
        return [(None, {"fields": fields, "description": time_zone_note()})]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        if obj is None:
            return []
        fixed = _TIMES if obj.finished_at else _WINDOW if obj.drawn_at else []
        # A tab from before the draw still sends them. What it changed must be refused.
        sent = {name.removesuffix("_0") for name in request.POST}
        return ["product", *_FACTS, *(name for name in fixed if name not in sent)]

    def save_model(self, request: HttpRequest, obj: Raffle, form: Any, change: bool) -> None:
        values = values_to_save(form)
        if change:
            services.update_raffle(raffle_id=obj.pk, **values)
        else:
            obj.pk = services.create_raffle(product_id=values.pop("product").pk, **values).pk
        obj.refresh_from_db()

    def draw_view(self, request: HttpRequest, raffle_id: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        raffle = get_object_or_404(Raffle, pk=raffle_id)
        if request.method == "POST":
            try:
                services.draw_now(raffle_id=raffle_id)
            except ShopError as refusal:
                messages.error(request, refusal.detail)
            else:
                self.log_change(request, raffle, _("Drawn before its close."))
                messages.success(request, _("The raffle is drawn. The offers go out next."))
        elif raffle.takes_entries:
            context = {"title": _("Draw now"), "opts": self.opts, "original": raffle}
            context |= self.admin_site.each_context(request) | _demand_for(raffle)
            return TemplateResponse(request, "admin/drops/raffle/draw_now.html", context)
        return redirect("admin:drops_raffle_change", raffle_id)

    @admin.action(description=gettext_lazy("Call off"), permissions=["change"])
    def call_off(self, request: HttpRequest, raffles: QuerySet[Raffle]) -> HttpResponse | None:
        if "confirmed" in request.POST:
            act_on_each(request, raffles, _call_off, done=_("Called off"))
            return None
        context = {
            **self.admin_site.each_context(request),
            "title": _("Call off"),
            "raffles": raffles,
            "chosen": raffles.filter(drawn_at=None, finished_at=None),
        }
        return TemplateResponse(request, "admin/drops/raffle/call_off.html", context)

    @admin.display(description=gettext_lazy("status"))
    def state(self, raffle: Raffle) -> str:
        return _("Called off") if raffle.is_called_off else str(raffle.status.label)

    @admin.display(description=gettext_lazy("entries"))
    def entry_total(self, raffle: Any) -> int:
        return raffle.entry_count

    @admin.display(description=gettext_lazy("entries by size"))
    def entered(self, raffle: Raffle) -> str:
        return render_to_string("admin/drops/demand.html", _demand_for(raffle))

    @admin.display(description=gettext_lazy("seed"))
    def published_seed(self, raffle: Raffle) -> str:
        return raffle.seed or _("It is shown to nobody before the draw.")


def _demand_for(raffle: Raffle) -> dict[str, Any]:
    return {"sizes": entries_by_size(raffle), "heading": _("Entries")}


def _call_off(raffle: Raffle) -> None:
    if raffle.is_called_off:
        raise NothingToDo(_("%(raffle)s has been called off already.") % {"raffle": raffle})
    services.call_off_raffle(raffle_id=raffle.pk)
