"""A customer's coupons are listed here, because only orders know which are spent."""

from typing import Any

from rest_framework import serializers
from rest_framework.generics import ListAPIView

from accounts.authentication import signed_in_user
from coupons.models import Claim
from orders.selectors import claims_of


class OwnCouponSerializer(serializers.Serializer[Claim]):
    code = serializers.CharField(source="coupon.code")
    status = serializers.ChoiceField(["available", "used", "expired"])
    amount_off = serializers.IntegerField(source="coupon.amount_off", allow_null=True)
    percent_off = serializers.FloatField(source="coupon.percent_off", allow_null=True)
    min_subtotal = serializers.IntegerField(source="coupon.min_subtotal", allow_null=True)
    ends_at = serializers.DateTimeField(source="coupon.ends_at", allow_null=True)


class OwnCouponList(ListAPIView[Claim]):
    queryset = Claim.objects.none()
    serializer_class = OwnCouponSerializer

    def get_queryset(self) -> Any:
        return claims_of(signed_in_user(self.request))
