"""Why an order is flagged, and clearing its flag."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import represent, validated
from api.base.staff import StaffView
from orders import selectors, services
from orders.permissions import AMEND, SEE_AMOUNTS
from orders.refunds.flags import flag_details
from payments.models import Dispute, Refund


class OutsideRefundSerializer(serializers.ModelSerializer[Refund]):
    class Meta:
        model = Refund
        fields = ["id", "reference", "status", "amount", "created_at"]


class DisputeSerializer(serializers.ModelSerializer[Dispute]):
    status = serializers.CharField(help_text="`open`, `won` or `lost`.")

    class Meta:
        model = Dispute
        fields = [
            *("reference", "status", "reason"),
            *("amount", "withdrawn", "given_back", "created_at"),
        ]


class FlagSerializer(serializers.Serializer[Any]):
    flag = serializers.CharField(
        allow_blank=True, help_text="`refunded_outside`, `disputed`, or empty."
    )
    version = serializers.IntegerField(help_text="It grows when the gateway reports more.")
    unexplained = serializers.IntegerField(
        help_text="What was refunded at the gateway, and not yet said to be for anything."
    )
    refunds = OutsideRefundSerializer(many=True)
    disputes = DisputeSerializer(many=True)


class ClearFlagSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        required=False, help_text="The one that you read. If there is a newer one, you get 409."
    )


def _flag_of(order_id: int) -> Response:
    return Response(represent(FlagSerializer, flag_details(selectors.get_order(order_id))))


class StaffOrderFlag(StaffView):
    permissions = {"GET": SEE_AMOUNTS}

    @extend_schema(responses=FlagSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The order's disputes, and its refunds that were made outside the shop."""
        return _flag_of(id)


class StaffOrderClearFlag(StaffView):
    permissions = {"POST": AMEND}

    @extend_schema(request=ClearFlagSerializer, responses=FlagSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Put the order back on the pick list. It can be repeated."""
        seen = validated(ClearFlagSerializer, request)
        services.clear_flag(order_id=id, actor=str(request.user), **seen)
        return _flag_of(id)
