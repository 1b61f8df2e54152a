from decimal import Decimal
from typing import Any

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import AmountField, MomentField, represent, validated
from api.base.staff import StaffView
from coupons import services
from coupons.models import Claim, Coupon, validate_code
from coupons.selectors import get_coupon


class OwnCouponSerializer(serializers.Serializer[Claim]):
    code = serializers.CharField(source="coupon.code")
    status = serializers.ChoiceField(["available", "used", "expired"], default="available")
    amount_off = serializers.IntegerField(source="coupon.amount_off", allow_null=True)
    percent_off = serializers.FloatField(source="coupon.percent_off", allow_null=True)
    min_subtotal = serializers.IntegerField(source="coupon.min_subtotal", allow_null=True)
    ends_at = serializers.DateTimeField(source="coupon.ends_at", allow_null=True)


class CouponQuantitySerializer(serializers.Serializer[Any]):
    quantity = serializers.IntegerField(
        min_value=0, max_value=2**31 - 1, required=False, allow_null=True
    )


class CouponSerializer(CouponQuantitySerializer):
    code = serializers.CharField(max_length=64, validators=[validate_code])
    amount_off = AmountField(required=False, allow_null=True)
    percent_off = serializers.DecimalField(
        5, 2, min_value=Decimal(0), coerce_to_string=False, required=False, allow_null=True
    )
    min_subtotal = AmountField(required=False, allow_null=True)
    starts_at = MomentField(required=False, allow_null=True)
    ends_at = MomentField(required=False, allow_null=True)
    issued = serializers.IntegerField(read_only=True)

    def validate_code(self, code: str) -> str:
        if Coupon.objects.filter(code__iexact=code).exists():
            raise serializers.ValidationError(_("A coupon with this code exists."))
        return code


class CouponClaim(APIView):
    @extend_schema(request=None, responses={201: OwnCouponSerializer})
    def post(self, request: Request, code: str) -> Response:
        """First come, first served, and one a customer."""
        claim = services.claim_as(customer=signed_in_user(request), code=code)
        return Response(represent(OwnCouponSerializer, claim), status=201)


class StaffCouponList(StaffView, ListAPIView[Coupon]):
    permissions = {"GET": "coupons.view_coupon", "POST": "coupons.add_coupon"}
    queryset = Coupon.objects.order_by("-id")
    serializer_class = CouponSerializer

    @extend_schema(responses={201: CouponSerializer})
    def post(self, request: Request) -> Response:
        """Give either `amount_off` or `percent_off`."""
        coupon = services.create_coupon(**validated(CouponSerializer, request))
        return Response(represent(CouponSerializer, coupon), status=201)


class StaffCouponDetail(StaffView):
    permissions = {"GET": "coupons.view_coupon", "PATCH": "coupons.change_coupon"}

    @extend_schema(responses=CouponSerializer)
    def get(self, request: Request, code: str) -> Response:
        return Response(represent(CouponSerializer, get_coupon(code)))

    @extend_schema(request=CouponQuantitySerializer, responses=CouponSerializer)
    def patch(self, request: Request, code: str) -> Response:
        """Change how many may be claimed."""
        change = validated(CouponQuantitySerializer, request)
        coupon = services.change_quantity(code=code, **change) if change else get_coupon(code)
        return Response(represent(CouponSerializer, coupon))


urlpatterns = [
    path("coupons/<str:code>/claim/", CouponClaim.as_view()),
    path("staff/coupons/", StaffCouponList.as_view()),
    path("staff/coupons/<str:code>/", StaffCouponDetail.as_view()),
]
