"""A customer's orders."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import represent, validated
from api.base.idempotency import IDEMPOTENCY_KEY, idempotency_key
from api.orders import inputs
from api.orders.base import (
    GuestEmailSerializer,
    OneOrderView,
    ReplaysFirst,
    SubscribeSerializer,
    terms_of,
    wants_news,
)
from api.orders.outputs import OrderSerializer, QuoteSerializer
from core.db import await_standby
from core.errors import Invalid
from core.rate_limits import network_digest
from newsletter.subscribing import ask_for_news_with
from orders import selectors, services
from orders.cart.guest_accounts import join_guest_orders
from orders.models import Order
from orders.placing.request_ids import find_by_request
from orders.placing.requests import OrderRequest, Placed
from orders.placing.submit import submit

PLACED = {201: OrderSerializer, 200: OrderSerializer}


@extend_schema_serializer(component_name="OrderToPlace")
class OrderWithEmailSerializer(
    GuestEmailSerializer, SubscribeSerializer, inputs.NewOrderSerializer
):
    pass


def order_response(order: Order, status: int = 200) -> Response:
    return Response(represent(OrderSerializer, order), status=status)


def order_request(request: Request) -> OrderRequest:
    key, data = idempotency_key(request), validated(inputs.NewOrderSerializer, request)
    return OrderRequest(
        customer=signed_in_user(request),
        request_id=key,
        lines=inputs.lines_in(data),
        terms=terms_of(request, data),
        network=network_digest(request),
    )


def placed_response(placed: Placed) -> Response:
    return order_response(placed.order, 201 if placed.created else 200)


class OrderList(ReplaysFirst, ListAPIView[Order]):
    queryset = Order.objects.none()
    serializer_class = OrderSerializer
    find_earlier = staticmethod(find_by_request)
    signature_is_enough = ["POST"]

    def get_queryset(self) -> Any:
        join_guest_orders(account=(customer := signed_in_user(self.request)))
        return Order.objects.filter(customer=customer).order_by("-id")

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset) or []
        selectors.load_details(page)
        prefetch_related_objects(page, "shipments__lines")
        await_standby()
        return page

    @extend_schema(request=OrderWithEmailSerializer, responses=PLACED, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request) -> Response:
        """Place an order, holding its stock until `expires_at`."""
        wanted, subscribes = order_request(request), wants_news(request)
        placed = submit(wanted)
        if subscribes:
            ask_for_news_with(placed.order, buyer=signed_in_user(request))
        return placed_response(placed)


class OrderQuote(APIView):
    @extend_schema(request=inputs.NewOrderSerializer, responses=QuoteSerializer)
    def post(self, request: Request) -> Response:
        """What this order would cost. Holds nothing."""
        data = validated(inputs.NewOrderSerializer, request)
        quote = services.quote_order(
            customer=signed_in_user(request),
            lines=inputs.lines_in(data),
            terms=inputs.terms_in(data),
        )
        return Response(represent(QuoteSerializer, quote))


class OrderDetail(OneOrderView):
    @extend_schema(responses=OrderSerializer)
    def get(self, request: Request, id: int) -> Response:
        order = selectors.get_order(id, customer=signed_in_user(request))
        await_standby()  # This is how a client learns what a 503 came to.
        return order_response(order)

    @extend_schema(request=inputs.OrderAddressSerializer, responses=OrderSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Change the address, until packing. Only an unpaid order is priced again."""
        data = validated(inputs.OrderAddressSerializer, request)
        order = services.change_order_address(
            customer=signed_in_user(request),
            order_id=id,
            address=data["address"],
            shipping_method=data.get("shipping_method"),
        )
        return order_response(order)


class OrderPay(OneOrderView):
    @extend_schema(
        request=inputs.PaySerializer, responses={200: OrderSerializer, 202: OrderSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        """Pay. After a 202, send the buyer to any `redirect_url`, and poll the order."""
        if not isinstance(request.data, dict):
            raise Invalid.field("body", _("Send a JSON object."))
        details, version = dict(request.data.items()), None
        gateway = details.pop("gateway", None)
        if "terms_version" in details:
            version = validated(inputs.ConsentSerializer, request).get("terms_version")
            del details["terms_version"]
        order = services.pay_order(
            customer=signed_in_user(request),
            order_id=id,
            details=details,
            terms_version=version,
            gateway=gateway,
        )
        return order_response(order, 200 if order.is_paid else 202)


class OrderCancel(OneOrderView):
    @extend_schema(request=None, responses=OrderSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Cancel, refunding a paid order."""
        return order_response(services.cancel_order(customer=signed_in_user(request), order_id=id))
