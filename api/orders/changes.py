"""What staff do to a paid order: parcels, refunds, cancelled units, swaps and replacements."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import validated
from api.base.idempotency import IDEMPOTENCY_KEY, idempotency_key
from api.base.staff import StaffView
from api.orders import change_inputs as inputs
from api.orders.inputs import lines_in
from api.orders.outputs import StaffOrderSerializer
from api.orders.staff import staff_order_response
from orders import selectors, services
from orders.permissions import AMEND, CANCEL, FULFIL
from payments.models import Refund

_ONCE: dict[str, Any] = {
    "parameters": [IDEMPOTENCY_KEY],
    "responses": {201: StaffOrderSerializer, 200: StaffOrderSerializer},
}


def _asked_by(request: Request) -> dict[str, Any]:
    return {"request_id": idempotency_key(request), "actor": str(request.user)}


def _answer(request: Request, order_id: int, created: bool) -> Response:
    """Reads the order again, because its refund may have been sent since it was locked."""
    return staff_order_response(selectors.get_order(order_id), request, 201 if created else 200)


class StaffShipments(StaffView):
    permissions = {"POST": FULFIL}

    @extend_schema(request=inputs.NewShipmentSerializer, **_ONCE)
    def post(self, request: Request, id: int) -> Response:
        """Send some units in a parcel. The order is `packing` until its last unit goes."""
        asked, data = _asked_by(request), validated(inputs.NewShipmentSerializer, request)
        _, created = services.ship_units(
            order_id=id,
            lines=inputs.units_in(data),
            despite_flag=data["despite_flag"],
            **inputs.tracking_in(data),
            **asked,
        )
        return _answer(request, id, created)


class StaffShipment(StaffView):
    permissions = {"PATCH": FULFIL}

    @extend_schema(request=inputs.TrackingSerializer, responses=StaffOrderSerializer)
    def patch(self, request: Request, id: int, shipment: int) -> Response:
        """Correct a parcel's carrier or tracking number. What is left empty stays as it is."""
        tracking = inputs.tracking_in(validated(inputs.TrackingSerializer, request))
        order = services.correct_tracking(
            order_id=id, shipment_id=shipment, actor=str(request.user), **tracking
        )
        return staff_order_response(order, request)


class StaffRefunds(StaffView):
    permissions = {"POST": AMEND}

    @extend_schema(request=inputs.NewRefundSerializer, **_ONCE)
    def post(self, request: Request, id: int) -> Response:
        """Refund any amount up to what is left. `refunds` says whether the gateway has done so."""
        asked, data = _asked_by(request), validated(inputs.NewRefundSerializer, request)
        _, created = services.refund_order(order_id=id, **data, **asked)
        return _answer(request, id, created)


class StaffRefundSendAgain(StaffView):
    permissions = {"POST": AMEND}

    @extend_schema(request=inputs.AlreadyRefundedSerializer, responses=StaffOrderSerializer)
    def post(self, request: Request, id: int, refund: UUID) -> Response:
        """Send a failed refund again. A repeat gets 409, as that refund is then no longer owed."""
        answer = validated(inputs.AlreadyRefundedSerializer, request)
        failed = get_object_or_404(Refund, pk=refund, payment__subject=id)
        services.retry_refund(refund_id=failed.pk, actor=str(request.user), **answer)
        return _answer(request, id, created=False)


class StaffCancellations(StaffView):
    permissions = {"POST": CANCEL}

    @extend_schema(request=inputs.NewCancellationSerializer, **_ONCE)
    def post(self, request: Request, id: int) -> Response:
        """Cancel some unshipped units. They are refunded, and go back on sale."""
        asked, data = _asked_by(request), validated(inputs.NewCancellationSerializer, request)
        data["lines"] = inputs.units_in(data)
        _, created = services.cancel_units(order_id=id, **data, **asked)
        return _answer(request, id, created)


class StaffSwaps(StaffView):
    permissions = {"POST": AMEND}

    @extend_schema(request=inputs.NewSwapSerializer, **_ONCE)
    def post(self, request: Request, id: int) -> Response:
        """Give an unshipped line another variant of its product, at the price that was paid."""
        asked, data = _asked_by(request), validated(inputs.NewSwapSerializer, request)
        _, created = services.swap_variant(
            order_id=id, line_id=data["line"], variant_id=data["variant"], **asked
        )
        return _answer(request, id, created)


class StaffReplacements(StaffView):
    permissions = {"POST": AMEND}

    @extend_schema(request=inputs.NewReplacementSerializer, **_ONCE)
    def post(self, request: Request, id: int) -> Response:
        """Write shipped units off as lost, and send others free. The answer is the new order."""
        asked, data = _asked_by(request), validated(inputs.NewReplacementSerializer, request)
        new_order, created = services.replace_units(
            order_id=id, lines=lines_in(data), reason=data["reason"], **asked
        )
        return _answer(request, new_order.pk, created)
