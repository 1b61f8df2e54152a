from django.utils.translation import gettext_lazy as _

from core.errors import Conflict


class CouponExhausted(Conflict):
    code, is_final = "coupon_exhausted", True
    default_detail = _("All of these coupons have been claimed.")


class CouponAlreadyClaimed(Conflict):
    code = "coupon_already_claimed"
    default_detail = _("You already have this coupon.")


class CouponNotUsable(Conflict):
    code = "coupon_not_usable"


class CouponNotClaimed(CouponNotUsable):
    default_detail = _("You have not claimed a coupon with this code.")


class CouponInUse(CouponNotUsable):
    default_detail = _("This coupon is in use on another order.")
