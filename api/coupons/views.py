from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import represent, validated
from api.base.staff import StaffView
from api.coupons.serializers import CouponQuantitySerializer, CouponSerializer, OwnCouponSerializer
from coupons import services
from coupons.models import Coupon
from coupons.selectors import get_coupon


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
