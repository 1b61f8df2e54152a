"""Ordering before the public opening: who is invited, and the cap that they share."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import CharField, F, Func, QuerySet, Sum
from django.db.models.functions import Lower
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.verification import verified_addresses
from catalog.early_access import code_digest
from catalog.errors import NotOnSale
from catalog.models import EarlyAccess
from catalog.sale_rules import SaleState, require_on_sale, sale_state
from orders.limits.base import Limit, Occasion, Purchase
from orders.locks import KeyKind
from orders.models import Order, OrderLine
from orders.models.choices import PAID_STATUSES
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS
from orders.order_items import Listing


class Invitations:
    """Which of these customers are invited. A product is looked up once, and only if asked for."""

    def __init__(self, customer_ids: Collection[int]) -> None:
        self._customer_ids = customer_ids
        self._invited: dict[int, set[int]] = {}

    def include(self, customer: User, product_id: int) -> bool:
        if customer.is_guest:
            return False
        if product_id not in self._invited:
            self._invited[product_id] = _invited_among(self._customer_ids, product_id)
        return customer.pk in self._invited[product_id]

    def require_on_sale(self, customer: User, listing: Listing, now: datetime) -> bool:
        """True if it is on sale to this customer only because they are invited."""
        is_early = bool(
            listing.early_access_at
            and listing.early_access_at <= now
            and sale_state(listing, now) == SaleState.UPCOMING
            and self.include(customer, listing.product_id)
        )
        require_on_sale(listing._replace(sale_starts_at=None) if is_early else listing, now)
        return is_early


def may_queue_early(*, product_id: int, customer_id: int, **signal_arguments: Any) -> bool:
    """Once the cap is used up, an invited customer is better off with a place for the opening."""
    customer = User.objects.filter(pk=customer_id).first()
    is_invited = customer is not None and Invitations([customer_id]).include(customer, product_id)
    return is_invited and not is_used_up(product_id)


def _invited_among(customer_ids: Collection[int], product_id: int) -> set[int]:
    of_product = EarlyAccess.objects.filter(product=product_id)
    if (access := of_product.defer("emails").first()) is None:
        return set()
    invited: set[int] = set()
    if access.code:
        passes = access.passes.filter(code_digest=code_digest(access.code))
        invited.update(passes.filter(customer__in=customer_ids).values_list("customer", flat=True))
    if access.past_buyers:
        paid = Order.objects.filter(customer__in=customer_ids, status__in=PAID_STATUSES)
        invited.update(paid.order_by().values_list("customer", flat=True).distinct())
    if others := set(customer_ids) - invited:
        listed = of_product.annotate(
            email=Func("emails", function="unnest", output_field=CharField())
        )
        addresses = verified_addresses(others).annotate(lowered=Lower("email"))
        addresses = addresses.filter(lowered__in=listed.values("email"))
        invited.update(addresses.values_list("user", flat=True))
    return invited


class EarlyAccessCap(Limit):
    """An order that the shop offered counts, but is never refused."""

    lock_kind = KeyKind.EARLY_ACCESS

    def concerns(self, purchase: Purchase) -> bool:
        return bool(self._early(purchase))

    def lock_names(self) -> list[str]:
        return [str(product_id) for product_id in self._caps]

    def read(self) -> None:
        self._left = _left_under(self._caps)

    def require_room(self, purchase: Purchase) -> None:
        if self.batch.occasion == Occasion.LATE_MONEY or not purchase.is_offer:
            for listing, units in purchase.products:
                require_within_cap(listing, units, self._left)

    def add(self, purchase: Purchase) -> None:
        for listing, units in purchase.products:
            if listing.product_id in self._left:
                self._left[listing.product_id] -= units

    def _early(self, purchase: Purchase) -> list[int]:
        return [
            each.product_id
            for each, _units in purchase.products
            if each.early_access_at and each.sale_starts_at and self.batch.now < each.sale_starts_at
        ]

    @cached_property
    def _caps(self) -> dict[int, int | None]:
        capped = _capped({pk for each in self.purchases for pk in self._early(each)})
        if self.batch.occasion == Occasion.LATE_MONEY:  # A cap counts no order older than itself.
            capped = capped.filter(created_at__lte=self.batch.purchases[0].order.created_at)
        return dict(capped.values_list("product", "units"))


def units_left(product_ids: Collection[int]) -> dict[int, int]:
    """For those of these products that have a cap."""
    return _left_under(dict(_capped(product_ids).values_list("product", "units")))


def units_taken(product_ids: Collection[int]) -> dict[int, int]:
    """In live orders since each product's early access was added."""
    lines = OrderLine.objects.order_by().filter(
        USES_UP_LIMITS,
        variant__product__in=product_ids,
        order__created_at__gte=F("variant__product__early_access__created_at"),
    )
    return dict(lines.values_list("variant__product").annotate(units=Sum(KEPT_UNITS)))


def is_used_up(product_id: int) -> bool:
    return units_left([product_id]).get(product_id, 1) <= 0


def require_within_cap(listing: Listing, units: int, left_by_product: dict[int, int]) -> None:
    if (left := left_by_product.get(listing.product_id)) is None or units <= left:
        return
    if left > 0:
        message = _("Early access to %(title)s has only %(left)d left.")
    else:
        message = _("Early access to %(title)s is used up. Come back when the sale opens.")
    raise NotOnSale(message % {"title": listing.title, "left": left}, sale_state=SaleState.UPCOMING)


def _capped(product_ids: Collection[int]) -> QuerySet[EarlyAccess]:
    return EarlyAccess.objects.filter(product__in=product_ids, units__isnull=False)


def _left_under(caps: dict[int, int | None]) -> dict[int, int]:
    taken = units_taken(caps) if caps else {}
    return {pk: (units or 0) - taken.get(pk, 0) for pk, units in caps.items()}
