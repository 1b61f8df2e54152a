from datetime import datetime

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
