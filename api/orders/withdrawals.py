"""Withdrawing from the contract, and what staff do with a withdrawal that waits."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from accounts.models import User
from api.base.fields import IdField, represent, validated
from api.base.idempotency import IDEMPOTENCY_KEY, idempotency_key
from api.base.staff import StaffView
from api.orders import change_inputs as inputs
from api.orders.base import OneOrderView, ReplaysFirst
from core.rate_limits import address_limit
from orders import events, services
from orders.changes.withdrawals import require_withdrawal_on, withdraw_by_email_in_even_time
from orders.models import Order, Return, Withdrawal
from orders.models.withdrawals import MAX_ITEMS_LENGTH, MAX_NAME_LENGTH
from orders.permissions import CANCEL
from orders.selectors import one_order


class WithdrawalSerializer(serializers.ModelSerializer[Withdrawal]):
    lines = serializers.SerializerMethodField(help_text="Empty if it is from everything.")
    returns: "serializers.PrimaryKeyRelatedField[Return]" = serializers.PrimaryKeyRelatedField(
        many=True, read_only=True
    )

    class Meta:
        model = Withdrawal
        fields = [
            *("id", "order", "status", "is_proven", "name", "lines", "items", "returns"),
            *("due_at", "created_at"),
        ]

    @extend_schema_field(inputs.LineUnitsSerializer(many=True))
    def get_lines(self, withdrawal: Withdrawal) -> list[dict[str, int]]:
        return [{"line": line, "quantity": quantity} for line, quantity in withdrawal.units]


class WithdrawalFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Withdrawal.Status.choices, required=False)


def _answer(withdrawal: Withdrawal, created: bool = False) -> Response:
    return Response(represent(WithdrawalSerializer, withdrawal), status=201 if created else 200)


def _with_units(data: dict[str, Any]) -> dict[str, Any]:
    return data | {"lines": inputs.units_in(data) if "lines" in data else None}


class OrderWithdrawal(OneOrderView, ReplaysFirst):
    @staticmethod
    def find_earlier(customer: User, request_id: str) -> Withdrawal | None:
        return Withdrawal.objects.filter(order__customer=customer, request_id=request_id).first()

    @extend_schema(
        request=inputs.NewWithdrawalSerializer,
        responses={201: WithdrawalSerializer, 200: WithdrawalSerializer},
        parameters=[IDEMPOTENCY_KEY],
    )
    def post(self, request: Request, id: int) -> Response:
        """Cancels unshipped units. Shipped ones become a return that cannot be rejected."""
        customer, key = signed_in_user(request), idempotency_key(request)
        data = _with_units(validated(inputs.NewWithdrawalSerializer, request))
        return _answer(*services.withdraw(customer=customer, order_id=id, request_id=key, **data))


class WithdrawalByEmailSerializer(serializers.Serializer[Any]):
    order = IdField(source="order_id")
    email = serializers.EmailField(max_length=254)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, allow_blank=True, default="")
    items = serializers.CharField(
        max_length=MAX_ITEMS_LENGTH,
        allow_blank=True,
        default="",
        help_text="In words. Leave it out to withdraw from everything.",
    )


class WithdrawalByEmail(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    throttle_classes = []  # It has a narrower limit of its own.

    @extend_schema(
        request=WithdrawalByEmailSerializer, responses={202: None}, parameters=[IDEMPOTENCY_KEY]
    )
    def post(self, request: Request) -> Response:
        """With no sign-in. The answer is the same whether or not there is such an order."""
        require_withdrawal_on()
        statement, key = validated(WithdrawalByEmailSerializer, request), idempotency_key(request)
        address_limit(request, "withdrawal").add()
        withdraw_by_email_in_even_time(request_id=key, **statement)
        return Response(status=202)


class OrderWithdrawalList(OneOrderView, ListAPIView[Withdrawal]):
    queryset = Withdrawal.objects.none()
    serializer_class = WithdrawalSerializer

    def get_queryset(self) -> Any:
        order = one_order(Order.objects.all(), self.kwargs["id"], signed_in_user(self.request).pk)
        return order.withdrawals.order_by("-id").prefetch_related("returns")


class ConfirmWithdrawal(OneOrderView):
    @extend_schema(request=None, responses=WithdrawalSerializer)
    def post(self, request: Request, id: int, withdrawal: int) -> Response:
        """One that was sent with no sign-in is yours, so it need not wait."""
        named = {"order_id": id, "withdrawal_id": withdrawal}
        return _answer(services.confirm_withdrawal(customer=signed_in_user(request), **named))


class TakeBackWithdrawal(OneOrderView):
    @extend_schema(request=None, responses=WithdrawalSerializer)
    def post(self, request: Request, id: int, withdrawal: int) -> Response:
        """One that was sent with no sign-in is not yours."""
        named, customer = {"order_id": id, "withdrawal_id": withdrawal}, signed_in_user(request)
        return _answer(
            services.take_back_withdrawal(customer=customer, actor=events.CUSTOMER, **named)
        )


@extend_schema_view(get=extend_schema(parameters=[WithdrawalFilterSerializer]))
class StaffWithdrawalList(StaffView, ListAPIView[Withdrawal]):
    permissions = {"GET": "orders.view_return"}
    serializer_class = WithdrawalSerializer

    def get_queryset(self) -> Any:
        wanted = WithdrawalFilterSerializer().run_validation(self.request.query_params)
        return Withdrawal.objects.filter(**wanted).order_by("-id").prefetch_related("returns")


def _named(request: Request, id: int) -> dict[str, Any]:
    order_id = get_object_or_404(Withdrawal, pk=id).order_id
    return {"order_id": order_id, "withdrawal_id": id, "actor": str(request.user)}


class StaffCarryOut(StaffView):
    permissions = {"POST": CANCEL}

    @extend_schema(request=inputs.CarryOutSerializer, responses=WithdrawalSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Carry out a withdrawal that is `waiting`."""
        data = _with_units(validated(inputs.CarryOutSerializer, request))
        return _answer(services.carry_out_withdrawal(**_named(request, id), **data))


class StaffTakeBack(StaffView):
    permissions = {"POST": CANCEL}

    @extend_schema(request=None, responses=WithdrawalSerializer)
    def post(self, request: Request, id: int) -> Response:
        """For one that was sent with no sign-in, and that the buyer says was not theirs."""
        return _answer(services.take_back_withdrawal(**_named(request, id)))
