from collections.abc import Iterator

from django.db.models import Count, F

from core.audit import Difference
from coupons.models import Coupon


def differences() -> Iterator[Difference]:
    for coupon in Coupon.objects.annotate(claimed=Count("claims")).exclude(issued=F("claimed")):
        detail = f"issued is {coupon.issued}, but it has {coupon.claimed} claims"
        yield Difference("coupon_issued", f"coupon {coupon.code}", detail)
