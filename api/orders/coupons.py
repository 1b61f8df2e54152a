"""A customer's coupons are listed here, because only orders know which are spent."""

from typing import Any

from rest_framework.generics import ListAPIView

from accounts.authentication import signed_in_user
from api.coupons.serializers import OwnCouponSerializer
from coupons.models import Claim
from orders.selectors import claims_of


class OwnCouponList(ListAPIView[Claim]):
    queryset = Claim.objects.none()
    serializer_class = OwnCouponSerializer

    def get_queryset(self) -> Any:
        return claims_of(signed_in_user(self.request))
