from datetime import datetime

from django.db.models import F

from core.errors import NotFound
from core.money import format_money
from coupons.errors import CouponNotUsable
from coupons.models import Claim, Coupon


def usable_claim(*, customer_id: int, code: str, subtotal: int, now: datetime) -> Claim:
    """The customer's claim on `code`. Whether an order has spent it is for `orders` to say."""
    claims = Claim.objects.select_related("coupon")
    claim = claims.filter(customer_id=customer_id, coupon__code__iexact=code).first()
    if claim is None:
        raise CouponNotUsable("You have not claimed a coupon with this code.")
    require_in_date(claim.coupon, now)
    if subtotal < (minimum := claim.coupon.min_subtotal or 0):
        raise CouponNotUsable(f"This coupon needs a subtotal of {format_money(minimum)}.")
    return claim


def require_in_date(coupon: Coupon, now: datetime) -> None:
    if coupon.starts_at and now < coupon.starts_at:
        raise CouponNotUsable("This coupon is not valid yet.")
    if coupon.ends_at and now >= coupon.ends_at:
        raise CouponNotUsable("This coupon has expired.")


def get_coupon(code: str) -> Coupon:
    coupon = None if "\x00" in code else Coupon.objects.filter(code__iexact=code).first()
    if coupon is None:
        raise NotFound("There is no such coupon.")
    return coupon


def is_exhausted_for(customer_id: int, code: str) -> bool:
    """Whether all are gone, and none to this customer. One read, and no lock."""
    all_gone = Coupon.objects.filter(code__iexact=code, issued__gte=F("quantity"))
    return all_gone.exclude(claims__customer_id=customer_id).exists()
