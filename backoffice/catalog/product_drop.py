"""A product's page and list where they meet drops."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.contrib.admin.utils import flatten_fieldsets
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.model_admin import NothingToDo, ShopAdmin
from backoffice.catalog.forms import coming_drops
from backoffice.drops.product_picker import ids_among
from catalog.models import Drop, Product
from catalog.sale_edits import FROM_THE_DROP
from drops.services.drops import MAX_PRODUCTS
from reports.permissions import may_see_reports


class ProductDropMixin(ShopAdmin):
    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        (name, first), *others = super().get_fieldsets(request, obj)
        if self._offers_drops(request, obj):
            first = {**first, "fields": [first["fields"][0], "joins_drop", *first["fields"][1:]]}
        if obj and obj.current_drop:
            others = [(heading, _pointing_to_the_drop(section)) for heading, section in others]
        return [(name, first), *others]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fixed = super().get_readonly_fields(request, obj)
        if not (obj and obj.current_drop):
            return fixed
        # A tab from before it joined still sends them. What it changed must be refused.
        sent = {name.removeprefix("initial-").removesuffix("_0") for name in request.POST}
        written = FROM_THE_DROP.keys() & flatten_fieldsets(self.fieldsets)
        return [*fixed, *(written - sent)]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        initial = super().get_changeform_initial_data(request)
        wanted = ids_among([initial.get("joins_drop")])
        if wanted and not coming_drops().filter(pk__in=wanted).exists():
            initial["status"] = Product.Status.DRAFT  # Or it would go on sale outside the drop.
        return initial

    def render_change_form(self, request: Any, context: Any, *args: Any, **kwargs: Any) -> Any:
        product = context["original"]
        drop = product.drop if product else None
        context |= {
            "drop": drop,
            "may_see_drop": self.admin_site.get_model_admin(Drop).has_view_permission(request),
            "may_see_report": may_see_reports(request.user),
            "may_plan_drop": self.has_drop_permission(request) and not product,
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().response_add(request, obj, *args, **kwargs)
        # Those that were added one after another, which a drop is then planned of.
        run = ids_among([*request.GET.get("added", "").split(","), str(obj.pk)])[-MAX_PRODUCTS:]
        if "_drop" in request.POST and not obj.drop_id:
            return _to_new_drop(run)
        if "_addanother" in request.POST and (obj.drop_id or not obj.is_published):
            # The next one would otherwise go on sale as soon as it is saved.
            same = {"status": obj.status, "joins_drop": obj.drop_id or ""}
            same["added"] = "" if obj.drop_id else ",".join(map(str, run))
            return HttpResponseRedirect(f"{request.path}?{urlencode(request.GET.dict() | same)}")
        return response

    def has_drop_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.add_drop")

    @admin.action(description=gettext_lazy("Plan a drop of these"), permissions=["drop"])
    def make_drop(self, request: HttpRequest, products: QuerySet[Product]) -> HttpResponse | None:
        ids = list(products.order_by("pk").values_list("pk", flat=True)[: MAX_PRODUCTS + 1])
        if len(ids) <= MAX_PRODUCTS:
            return _to_new_drop(ids)
        text = _("A drop has from 1 to %(most)d products.") % {"most": MAX_PRODUCTS}
        messages.warning(request, text)
        return None

    def _offers_drops(self, request: HttpRequest, product: Product | None) -> bool:
        if product and not self.has_change_permission(request, product):
            return False
        if not request.user.has_perm("catalog.change_drop"):
            return False
        # If the chosen drop has opened meanwhile, the form must say so and not sell it by itself.
        if request.POST.get("joins_drop"):
            return True
        return not (product and product.current_drop) and coming_drops().exists()


def refuse_if_in_a_drop(product: Product) -> None:
    if drop := product.current_drop:
        text = _("%(name)s is in the drop “%(drop)s”. Pause or resume that, under Drops.")
        raise NothingToDo(text % {"name": product, "drop": drop})


def _pointing_to_the_drop(section: dict[str, Any]) -> dict[str, Any]:
    if "sale_starts_at" not in section["fields"]:
        return section
    note = _("Its drop sets the times, the waiting room and the pause. Change them there.")
    return {**section, "description": f"{note} {section['description']}"}


def _to_new_drop(product_ids: list[int]) -> HttpResponse:
    chosen = {"products": ",".join(map(str, product_ids))}
    return HttpResponseRedirect(reverse("admin:catalog_drop_add", query=chosen))
