from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import represent, validated
from api.base.idempotency import IDEMPOTENCY_KEY, idempotency_key
from api.base.staff import StaffView
from orders import services
from orders.models import ShipDateChange
from orders.models.pre_orders import MAX_MESSAGE_LENGTH
from orders.permissions import MOVE_SHIP_DATE


class NewShipDateSerializer(serializers.Serializer[Any]):
    ships_on = serializers.DateField(help_text="Today or later, in the shop's time zone.")
    notify = serializers.BooleanField(required=False, help_text="Mail the buyers who have paid.")
    message = serializers.CharField(
        max_length=MAX_MESSAGE_LENGTH, required=False, allow_blank=True, help_text="For that mail."
    )


class ShipDateChangeSerializer(serializers.ModelSerializer[ShipDateChange]):
    class Meta:
        model = ShipDateChange
        fields = ["id", "product", "ships_on", "notify", "message", "order_count", "created_at"]


class StaffShipDate(StaffView):
    permissions = {"POST": MOVE_SHIP_DATE}

    @extend_schema(
        request=NewShipDateSerializer,
        responses={201: ShipDateChangeSerializer, 200: ShipDateChangeSerializer},
        parameters=[IDEMPOTENCY_KEY],
    )
    def post(self, request: Request, id: int) -> Response:
        """Move the ship date of a product and of its unshipped pre-orders."""
        key, given = idempotency_key(request), validated(NewShipDateSerializer, request)
        change, made = services.move_ship_date(
            product_id=id, request_id=key, actor=str(request.user), **given
        )
        return Response(represent(ShipDateChangeSerializer, change), status=201 if made else 200)
