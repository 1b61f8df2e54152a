from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from api.base.fields import AmountField, MomentField
from coupons.models import Claim, Coupon, validate_code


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
