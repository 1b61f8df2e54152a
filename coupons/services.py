from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.customers import require_customer_id
from accounts.errors import AccountRequired
from accounts.models import User
from core.currency import fix_currency
from core.db import await_standby, bounded_transaction, violated_constraint, violates_foreign_key
from core.errors import Invalid, NotFound
from core.row_queue import queue_for_row
from core.validation import clean_fields, require_valid
from coupons.cache import ClaimCache
from coupons.errors import CouponAlreadyClaimed, CouponExhausted
from coupons.models import Claim, Coupon
from coupons.scope import pop_scope, save_scope
from coupons.selectors import (
    find_single_use,
    get_claimable,
    is_exhausted_for,
    require_in_date,
)


def claim_coupon(*, customer_id: int, code: str) -> Claim:
    """First come, first served, and one a customer.

    A single-use code is only checked. It stays open to its holder on any device until it is spent.
    """
    if single_use := find_single_use(code):
        require_in_date(single_use.coupon, timezone.now())
        return single_use
    known = ClaimCache(code, require_customer_id(customer_id))
    if known.is_claimed:
        raise CouponAlreadyClaimed
    if known.seems_exhausted and is_exhausted_for(customer_id, code):
        await_standby()
        raise CouponExhausted
    coupon = get_claimable(code)
    require_in_date(coupon, timezone.now())
    try:
        with queue_for_row("coupon", coupon.pk), bounded_transaction():
            claim = Claim.objects.create(customer_id=customer_id, coupon=coupon)
            _issue_one(coupon)  # Last, because everyone waits for this row until the commit.
    except CouponExhausted:
        known.note_exhausted()
        raise
    except IntegrityError as error:
        if violated_constraint(error) == "one_claim_per_customer":
            await_standby()
            known.note_claimed()
            raise CouponAlreadyClaimed from None
        if violates_foreign_key(error):
            raise NotFound(_("The coupon or the account has just been deleted.")) from None
        raise
    known.note_claimed()
    return claim


def claim_as(*, customer: User, code: str) -> Claim:
    """Anyone can become a new guest, so a coupon that can run out is for accounts."""
    if customer.is_guest and not find_single_use(code) and get_claimable(code).quantity is not None:
        raise AccountRequired(_("Sign in or sign up to use this coupon."))
    return claim_coupon(customer_id=customer.pk, code=code)


def hand_over_claim(claim: Claim, *, to: User) -> None:
    """From a guest to an account, unless the account has that coupon already."""
    try:
        with bounded_transaction():
            Claim.objects.filter(pk=claim.pk).update(customer=to)
    except IntegrityError as error:
        if violated_constraint(error) != "one_claim_per_customer":
            raise
    else:
        code, guest_id = claim.coupon.code, require_customer_id(claim.customer_id)
        transaction.on_commit(lambda: ClaimCache(code, guest_id).forget_claimed())


def _issue_one(coupon: Coupon) -> None:
    some_left = Q(quantity=None) | Q(issued__lt=F("quantity"))
    if not Coupon.objects.filter(some_left, pk=coupon.pk).update(issued=F("issued") + 1):
        raise CouponExhausted


def create_coupon(**fields: Any) -> Coupon:
    """`products` and `collections` are lists of ids. With neither, it covers everything."""
    scope = pop_scope(fields)
    coupon = Coupon(**clean_fields(Coupon, fields, required=["code"], also=["created_at"]))
    if Coupon.objects.filter(code__iexact=coupon.code).exists() or find_single_use(coupon.code):
        raise Invalid.field("code", _("A coupon with this code exists."))
    require_valid(coupon)
    with _saving():
        coupon.save()
        save_scope(coupon, scope)
    return coupon


def update_coupon(*, coupon_id: int, **fields: Any) -> Coupon:
    """Change a coupon's terms, or a whole batch's. Placed orders keep what they were given."""
    if "code" in fields:
        raise Invalid.field("code", _("A coupon's code never changes."))
    scope = pop_scope(fields)
    fields = clean_fields(Coupon, fields)
    with _saving():
        coupon = Coupon.objects.select_for_update(no_key=True).filter(pk=coupon_id).first()
        if coupon is None:
            raise NotFound(_("There is no such coupon."))
        for name, value in fields.items():
            setattr(coupon, name, value)
        if coupon.is_batch and coupon.quantity != coupon.issued:
            raise Invalid.field("quantity", _("A batch's quantity is the number of its codes."))
        if coupon.quantity is not None and coupon.quantity < coupon.issued:
            message = _("%(count)d have been claimed already.") % {"count": coupon.issued}
            raise Invalid.field("quantity", message)
        require_valid(coupon)
        coupon.save(update_fields=list(fields))
        save_scope(coupon, scope)
    return coupon


@contextmanager
def _saving() -> Iterator[None]:
    try:
        with bounded_transaction():
            fix_currency()
            yield
    except IntegrityError as error:
        if violates_foreign_key(error):
            raise NotFound(_("A product or a collection has just been deleted.")) from None
        if violated_constraint(error) == "coupon_code_any_case":
            raise Invalid.field("code", _("A coupon with this code exists.")) from None
        raise
