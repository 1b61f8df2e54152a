from collections.abc import Collection
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from core.errors import NotFound
from core.money import format_money
from core.statements import compiled, given
from core.validation import is_text
from coupons.errors import CouponNotClaimed, CouponNotUsable
from coupons.models import Claim, Coupon


def claims_by_code(customer_ids: Collection[int]) -> dict[tuple[int | None, str], Claim]:
    """These customers' claims, by customer and by the coupon's code in upper case."""
    claims = Claim.objects.filter(customer__in=customer_ids).select_related("coupon")
    return {(claim.customer_id, claim.coupon.code.upper()): claim for claim in claims}


def require_usable(claim: Claim | None, *, subtotal: int, now: datetime) -> Claim:
    """Whether an order has spent it is for `orders` to say."""
    if claim is None:
        raise CouponNotClaimed
    require_in_date(claim.coupon, now)
    if subtotal < (minimum := claim.coupon.min_subtotal or 0):
        needed = {"amount": format_money(minimum)}
        raise CouponNotUsable(_("This coupon needs a subtotal of %(amount)s.") % needed)
    return claim


def require_in_date(coupon: Coupon, now: datetime) -> None:
    if coupon.starts_at and now < coupon.starts_at:
        raise CouponNotUsable(_("This coupon is not valid yet."))
    if coupon.ends_at and now >= coupon.ends_at:
        raise CouponNotUsable(_("This coupon has expired."))


def get_coupon(code: str) -> Coupon:
    for coupon in _coupons(code=code) if is_text(code) else []:
        return coupon
    raise NotFound(_("There is no such coupon."))


@compiled
def _coupons() -> QuerySet[Coupon]:
    return Coupon.objects.filter(code__iexact=given("code"))


def is_exhausted_for(customer_id: int, code: str) -> bool:
    """Whether all are gone, and none to this customer. One read, and no lock."""
    all_gone = Coupon.objects.filter(code__iexact=code, issued__gte=F("quantity"))
    return all_gone.exclude(claims__customer_id=customer_id).exists()
