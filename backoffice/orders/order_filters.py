"""The filters beside the list of orders."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.models import Product
from orders.models import Order, OrderLine
from orders.search.finding import ANY_FLAG, has_flag, has_product
from orders.selectors import HAS_PARCEL

_PRODUCTS_OFFERED = 15


class ConditionFilter(admin.SimpleListFilter):
    """Counts its choices in one pass. Django would run the whole list's query again for each."""

    def condition(self, value: str) -> Q:
        raise NotImplementedError

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        return queryset.filter(self.condition(value)) if (value := self.value()) else queryset

    def get_facet_counts(self, pk_attname: str, filtered_qs: QuerySet[Order]) -> dict[str, Count]:
        return {
            f"{index}__c": Count(pk_attname, filter=self.condition(value))
            for index, (value, _label) in enumerate(self.lookup_choices)
        }


class ParcelFilter(ConditionFilter):
    title = gettext_lazy("parcel")
    parameter_name = "parcel"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", _("Something to ship")), ("no", _("Nothing to ship"))]

    def condition(self, value: str) -> Q:
        return {"yes": Q(HAS_PARCEL), "no": ~Q(HAS_PARCEL)}.get(value, Q())


class FlagFilter(ConditionFilter):
    title = gettext_lazy("flag")
    parameter_name = "flag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(ANY_FLAG, _("Any flag")), *Order.Flag.choices]

    def condition(self, value: str) -> Q:
        return has_flag(value)


class ProductFilter(ConditionFilter):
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

    def condition(self, value: str) -> Q:
        return has_product(int(value))

    def get_facet_queryset(self, changelist: Any) -> dict[str, int]:
        """Reads each order's lines once, rather than once for each product."""
        orders = changelist.get_queryset(self.request, exclude_parameters=[self.parameter_name])
        offered = [int(pk) for pk, _title in self.lookup_choices]
        lines = OrderLine.objects.filter(
            order__in=orders.values("pk"), variant__product__in=offered
        )
        by_product = lines.order_by().values_list("variant__product")
        counts = dict(by_product.annotate(orders=Count("order", distinct=True)))
        return {f"{index}__c": counts.get(pk, 0) for index, pk in enumerate(offered)}

    def _product_id(self) -> int | None:
        try:
            return int(value) if (value := self.value()) else None
        except ValueError:
            raise IncorrectLookupParameters from None
