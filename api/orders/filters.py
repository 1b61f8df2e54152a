"""The filters and the search of the staff's list of orders."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import User
from api.base.fields import IdField, MomentField
from api.catalog.warehouse import RoundPagination
from inventory.polling import oldest_write_to
from orders.models import Order
from orders.search.finding import ANY_FLAG, OrderSearch, with_flag, with_product
from orders.search.terms import MAX_LENGTH


class OrderFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Order.Status.choices, required=False)
    updated_since = MomentField(
        required=False,
        help_text="Orders changed at or after this time, the oldest change first. Send the `as_of` "
        "of your last round.",
    )
    search = serializers.CharField(
        max_length=MAX_LENGTH,
        required=False,
        allow_blank=True,
        help_text="Part of a number, name, e-mail address, phone, SKU or tracking number: at "
        "least three characters, or two Korean letters. An exact order number comes first.",
    )
    product = IdField(required=False, help_text="Orders with a line of this product.")
    flag = serializers.ChoiceField([ANY_FLAG, *Order.Flag.values], required=False)


class FilteredOrders(RoundPagination):
    """The paginator applies the filters, because a search is quick only if it knows how many."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        wanted = OrderFilterSerializer().run_validation(request.query_params)
        self._search = OrderSearch(wanted["search"]) if wanted.get("search") else None
        self._since = wanted.get("updated_since")
        orders = queryset.order_by("-id")
        if "status" in wanted:
            orders = orders.filter(status=wanted["status"])
        if "product" in wanted:
            orders = with_product(orders, wanted["product"])
        if "flag" in wanted:
            orders = with_flag(orders, wanted["flag"])
        if self._since:
            # A change is dated before it commits, under the lock of its order or customer. Later
            # ones wait for it, or a poller would take their time and pass it by.
            settled = (self._since, oldest_write_to(Order, User))
            orders = orders.filter(updated_at__range=settled).order_by("updated_at", "id")
        elif self._search:
            orders = self._search.ranked(orders)
        return super().paginate_queryset(orders, request, view)

    def read_rows(self, queryset: QuerySet[Any], count: int, backwards: bool) -> list[Any]:
        if self._search and (backwards or self._since):
            queryset = self._search.all(queryset)
        elif self._search:
            queryset = self._search.first(queryset, count)
        return super().read_rows(queryset, count, backwards)
