"""The filters beside the list of orders."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.models import Product
from orders.models import Order, OrderLine
from orders.search.finding import ANY_FLAG, with_flag, with_product
from orders.selectors import HAS_PARCEL

_PRODUCTS_OFFERED = 15


def _without(chosen: Any, changelist: Any) -> Any:
    """The orders that a filter counts. Django would repeat this query for each choice."""
    return changelist.get_queryset(chosen.request, exclude_parameters=[chosen.parameter_name])


def _by_position(chosen: Any, counts: dict[str, int]) -> dict[str, int]:
    choices = enumerate(chosen.lookup_choices)
    return {f"{index}__c": counts.get(value, 0) for index, (value, _label) in choices}


class ParcelFilter(admin.SimpleListFilter):
    title = gettext_lazy("parcel")
    parameter_name = "parcel"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", _("Something to ship")), ("no", _("Nothing to ship"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        wanted = {"yes": HAS_PARCEL, "no": ~HAS_PARCEL}.get(self.value() or "")
        return queryset if wanted is None else queryset.filter(wanted)

    def get_facet_queryset(self, changelist: Any) -> dict[str, int]:
        orders = _without(self, changelist)
        without_parcel = orders.filter(~HAS_PARCEL).count()
        return _by_position(self, {"yes": orders.count() - without_parcel, "no": without_parcel})


class FlagFilter(admin.SimpleListFilter):
    title = gettext_lazy("flag")
    parameter_name = "flag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(ANY_FLAG, _("Any flag")), *Order.Flag.choices]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        return with_flag(queryset, flag) if (flag := self.value()) else queryset

    def get_facet_queryset(self, changelist: Any) -> dict[str, int]:
        flagged = with_flag(_without(self, changelist), ANY_FLAG).order_by()
        counts = dict(flagged.values_list("flag").annotate(orders=Count("pk")))
        counts[ANY_FLAG] = sum(counts.values())
        return _by_position(self, counts)


class ProductFilter(admin.SimpleListFilter):
    """Offers the newest products. Any other is chosen by the link on its own page."""

    title = gettext_lazy("product")
    parameter_name = "product"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        products = Product.objects.order_by("-id").values_list("pk", "title")
        offered = dict(products.filter(status=Product.Status.PUBLISHED)[:_PRODUCTS_OFFERED])
        if (chosen := self._product_id()) is not None:
            # Django drops a filter that offers nothing, and the list would then show every order.
            offered = {chosen: _("Unknown product"), **offered, **dict(products.filter(pk=chosen))}
        return [(str(pk), title) for pk, title in offered.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        chosen = self._product_id()
        return queryset if chosen is None else with_product(queryset, chosen)

    def get_facet_queryset(self, changelist: Any) -> dict[str, int]:
        """Reads each order's lines once, rather than once for each product."""
        orders = _without(self, changelist)
        offered = [int(pk) for pk, _title in self.lookup_choices]
        lines = OrderLine.objects.filter(
            order__in=orders.values("pk"), variant__product__in=offered
        )
        by_product = lines.order_by().values_list("variant__product")
        counts = by_product.annotate(orders=Count("order", distinct=True))
        return _by_position(self, {str(pk): count for pk, count in counts})

    def _product_id(self) -> int | None:
        try:
            return int(value) if (value := self.value()) else None
        except ValueError:
            raise IncorrectLookupParameters from None
