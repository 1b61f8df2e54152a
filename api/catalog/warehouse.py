"""Stock in bulk and its ledger, for a warehouse or an ERP."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api.base.fields import MomentField, represent, validated
from api.base.idempotency import IDEMPOTENCY_KEY, idempotency_key
from api.base.pagination import KeysetPagination
from api.base.staff import StaffView
from catalog.models import Variant
from catalog.warehouse import StockChange, adjust_in_bulk, counted_variants
from core.validation import MAX_ID
from inventory.models import LedgerEntry
from inventory.polling import settled_entry_id, settled_time
from inventory.services import MAX_UNITS

MAX_SKUS = 200
MAX_CHANGES = 1000


class StockFilterSerializer(serializers.Serializer[Any]):
    sku = serializers.ListField(
        child=serializers.CharField(max_length=255),
        required=False,
        max_length=MAX_SKUS,
        help_text="A whole SKU. Repeat the parameter for several.",
    )
    updated_since = MomentField(required=False, help_text="The `as_of` of your last round.")
    as_of = MomentField(required=False, help_text="Only `next` and `previous` links carry this.")


class LedgerFilterSerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="The `id` of the last entry you have."
    )


class StockChangeSerializer(serializers.Serializer[Any]):
    sku = serializers.CharField(max_length=255)
    delta = serializers.IntegerField(min_value=-MAX_UNITS, max_value=MAX_UNITS, required=False)
    on_shelf = serializers.IntegerField(min_value=0, max_value=MAX_UNITS, required=False)
    available = serializers.IntegerField(min_value=0, max_value=MAX_UNITS, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() - {"sku"}) != 1:
            raise serializers.ValidationError(_("Give one of delta, on_shelf and available."))
        return attrs


class BulkAdjustmentSerializer(serializers.Serializer[Any]):
    lines = serializers.ListSerializer[Any](
        child=StockChangeSerializer(), allow_empty=False, max_length=MAX_CHANGES
    )
    reason = serializers.CharField(max_length=500)


class StockedVariantSerializer(serializers.Serializer[Any]):
    variant = serializers.IntegerField(source="pk")
    sku = serializers.CharField(allow_blank=True)


class VariantStockSerializer(StockedVariantSerializer):
    stock = serializers.IntegerField(
        source="stock_id", help_text="The same for variants that share their stock."
    )
    total = serializers.IntegerField(source="stock.total")
    reserved = serializers.IntegerField(source="stock.reserved")
    sold = serializers.IntegerField(source="stock.sold")
    shipped = serializers.IntegerField(source="stock.shipped")
    available = serializers.IntegerField(source="stock.available")
    on_shelf = serializers.IntegerField(source="stock.on_shelf")


class AdjustedStockSerializer(serializers.Serializer[Any]):
    results = VariantStockSerializer(many=True)


class LedgerEntrySerializer(serializers.ModelSerializer[LedgerEntry]):
    variants = StockedVariantSerializer(
        source="stock.variants", many=True, help_text="Those that draw on this stock today."
    )
    changes = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="What it added to `total`, `reserved`, `sold` and `shipped`.",
    )

    class Meta:
        model = LedgerEntry
        fields = [
            *("id", "stock", "variants", "operation", "quantity", "changes"),
            *("cause", "actor", "reason", "created_at"),
        ]


class RoundPagination(KeysetPagination):
    """Every page of a round has the first page's `as_of`, since rows change between pages."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        self.as_of = request.query_params.get("as_of") or MomentField().to_representation(
            settled_time()
        )
        page = super().paginate_queryset(queryset, request, view)
        self.url = replace_query_param(self.url, "as_of", self.as_of)
        return page

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["as_of"] = self.as_of
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        page["properties"]["as_of"] = {
            "type": "string",
            "format": "date-time",
            "description": "Send this as `updated_since` in your next round.",
        }
        return page


@extend_schema_view(get=extend_schema(parameters=[StockFilterSerializer]))
class StaffStockList(StaffView, ListAPIView[Variant]):
    """Every counted variant, by id. Never cached."""

    permissions = {"GET": "inventory.view_stock"}
    serializer_class = VariantStockSerializer
    pagination_class = RoundPagination

    def get_queryset(self) -> Any:
        wanted = StockFilterSerializer().run_validation(self.request.query_params)
        return counted_variants(skus=wanted.get("sku"), updated_since=wanted.get("updated_since"))


@extend_schema_view(get=extend_schema(parameters=[LedgerFilterSerializer]))
class StaffLedger(StaffView, ListAPIView[LedgerEntry]):
    """Every move of stock, by id. No entry appears later below one that was listed."""

    permissions = {"GET": "inventory.view_ledgerentry"}
    queryset = LedgerEntry.objects.none()
    serializer_class = LedgerEntrySerializer

    def get_queryset(self) -> Any:
        after = LedgerFilterSerializer().run_validation(self.request.query_params)["after"]
        entries = LedgerEntry.objects.filter(pk__gt=after, pk__lte=settled_entry_id())
        return entries.prefetch_related("stock__variants").order_by("id")


class StaffBulkAdjustments(StaffView):
    permissions = {"POST": "inventory.change_stock"}

    @extend_schema(
        operation_id="staff_stock_bulk_adjustments_create",
        request=BulkAdjustmentSerializer,
        responses={201: AdjustedStockSerializer, 200: AdjustedStockSerializer},
        parameters=[IDEMPOTENCY_KEY],
    )
    def post(self, request: Request) -> Response:
        """Set or adjust the stock of many SKUs. If one line is refused, none is applied."""
        key, data = idempotency_key(request), validated(BulkAdjustmentSerializer, request)
        changes = [StockChange(**line) for line in data["lines"]]
        made = adjust_in_bulk(
            changes=changes, reason=data["reason"], actor=str(request.user), request_id=key
        )
        adjusted = {"results": counted_variants(skus={change.sku for change in changes})}
        return Response(represent(AdjustedStockSerializer, adjusted), status=201 if made else 200)
