from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from branding.selectors import current_brand
from core.errors import NotFound
from coupons.errors import CouponAlreadyClaimed
from coupons.services import claim_coupon
from orders.selectors import claims_of
from storefront.forms import CouponForm, cleaned
from storefront.pages import action, customer_page, same_origin_or_csrf_token


@customer_page
def coupon_list(request: HttpRequest, customer: User) -> HttpResponse:
    _require_coupons()
    return render(request, "storefront/coupons.html", {"claims": claims_of(customer)[:200]})


@same_origin_or_csrf_token
@action
def claim(request: HttpRequest, customer: User) -> None:
    _require_coupons()
    code = cleaned(CouponForm(request.POST))["code"]
    # The second half of a double tap finds the coupon already theirs, which is what they wanted.
    with suppress(CouponAlreadyClaimed):
        claim_coupon(customer_id=customer.pk, code=code)
    own = claims_of(customer).filter(coupon__code__iexact=code).first()
    if own is None:
        raise NotFound(_("There is no such coupon."))
    facts = {"code": own.coupon.code, "worth": own.coupon.worth}
    if own.status == "available":
        messages.success(request, _("%(code)s is yours: %(worth)s. Choose it at checkout.") % facts)
    elif own.status == "used":
        messages.info(request, _("You have already used %(code)s on an order.") % facts)
    else:
        messages.info(request, _("You have %(code)s already, but it has expired.") % facts)


def _require_coupons() -> None:
    if not current_brand().row.shows_coupons:
        raise NotFound(_("This shop does not use coupons."))
