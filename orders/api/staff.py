"""Orders and returns, for staff and warehouses."""

from typing import Any

from django.db.models import prefetch_related_objects
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.fields import MomentField, represent, validated
from core.api.staff import StaffView
from orders import selectors, services
from orders.api import inputs
from orders.api.outputs import ReturnSerializer, StaffOrderSerializer
from orders.models import Order, Return


class OrderFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Order.Status.choices, required=False)
    updated_since = MomentField(
        required=False, help_text="Orders changed at or after this time, the oldest change first."
    )


class ReturnFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Return.Status.choices, required=False)


def _staff_view_of(order: Order) -> Response:
    prefetch_related_objects([order], "returns__lines")
    return Response(represent(StaffOrderSerializer, order))


@extend_schema_view(get=extend_schema(parameters=[OrderFilterSerializer]))
class StaffOrderList(StaffView, ListAPIView[Order]):
    permissions = {"GET": "orders.view_order"}
    serializer_class = StaffOrderSerializer

    def get_queryset(self) -> Any:
        wanted = OrderFilterSerializer().run_validation(self.request.query_params)
        orders = Order.objects.prefetch_related("returns__lines", "timeline").order_by("-id")
        if since := wanted.pop("updated_since", None):
            orders = orders.filter(updated_at__gte=since).order_by("updated_at", "id")
        return orders.filter(**wanted)

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset) or []
        selectors.load_details(page)
        return page


class StaffOrderDetail(StaffView):
    permissions = {"GET": "orders.view_order"}

    @extend_schema(responses=StaffOrderSerializer)
    def get(self, request: Request, id: int) -> Response:
        return _staff_view_of(selectors.get_order(id))


class _OrderAction(StaffView):
    permissions = {"POST": "orders.change_order"}


class StaffOrderPack(_OrderAction):
    @extend_schema(request=None, responses=StaffOrderSerializer)
    def post(self, request: Request, id: int) -> Response:
        return _staff_view_of(services.pack_order(order_id=id, actor=str(request.user)))


class StaffOrderShip(_OrderAction):
    @extend_schema(request=inputs.ShipSerializer, responses=StaffOrderSerializer)
    def post(self, request: Request, id: int) -> Response:
        number = validated(inputs.ShipSerializer, request).get("tracking_number") or ""
        order = services.ship_order(order_id=id, actor=str(request.user), tracking_number=number)
        return _staff_view_of(order)


class StaffOrderCancel(_OrderAction):
    @extend_schema(request=None, responses=StaffOrderSerializer)
    def post(self, request: Request, id: int) -> Response:
        return _staff_view_of(services.cancel_order_as_staff(order_id=id, actor=str(request.user)))


@extend_schema_view(get=extend_schema(parameters=[ReturnFilterSerializer]))
class StaffReturnList(StaffView, ListAPIView[Return]):
    permissions = {"GET": "orders.view_return"}
    serializer_class = ReturnSerializer

    def get_queryset(self) -> Any:
        wanted = ReturnFilterSerializer().run_validation(self.request.query_params)
        return Return.objects.filter(**wanted).prefetch_related("lines").order_by("-id")


class _ReturnAction(StaffView):
    permissions = {"POST": "orders.change_return"}


class StaffReturnApprove(_ReturnAction):
    @extend_schema(request=inputs.ApproveSerializer, responses=ReturnSerializer)
    def post(self, request: Request, id: int) -> Response:
        restock = validated(inputs.ApproveSerializer, request)["restock"]
        return_ = services.approve_return(return_id=id, restock=restock, actor=str(request.user))
        return Response(represent(ReturnSerializer, return_))


class StaffReturnReject(_ReturnAction):
    @extend_schema(request=None, responses=ReturnSerializer)
    def post(self, request: Request, id: int) -> Response:
        return_ = services.reject_return(return_id=id, actor=str(request.user))
        return Response(represent(ReturnSerializer, return_))
