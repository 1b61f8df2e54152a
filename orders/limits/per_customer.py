"""How much one customer may hold. The counts are true only under the customer's lock."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime

from django.conf import settings
from django.db.models import Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Throttled
from coupons.errors import CouponInUse
from orders.errors import LimitReached
from orders.limits.base import Limit, Occasion, Purchase
from orders.models import Order, OrderLine
from orders.models.choices import LIVE_STATUSES
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS
from orders.order_items import Listing


class UnpaidOrders(Limit):
    occasions = (Occasion.PLACING,)
    refusal = gettext_lazy("You have too many unpaid orders. Pay or cancel one first.")

    def concerns(self, purchase: Purchase) -> bool:
        return settings.SHOP_CAP_UNPAID_ORDERS and not purchase.is_offer

    def deadlines_of(self, order: Order) -> list[datetime]:
        return self.batch.unpaid_until[order.customer_id]

    def require_room(self, purchase: Purchase) -> None:
        deadlines = self.deadlines_of(purchase.order)
        if len(deadlines) >= settings.SHOP_MAX_UNPAID_ORDERS:
            seconds = int((min(deadlines) - self.batch.now).total_seconds()) + 1
            raise Throttled(str(self.refusal), retry_after=seconds)

    def add(self, purchase: Purchase) -> None:
        if not purchase.order.is_paid:
            self.deadlines_of(purchase.order).append(purchase.order.expires_at)


class OneOrderPerCoupon(Limit):
    def concerns(self, purchase: Purchase) -> bool:
        return purchase.order.coupon_claim_id is not None

    def read(self) -> None:
        self._spent = spent_claims({each.order.coupon_claim_id for each in self.purchases})

    def require_room(self, purchase: Purchase) -> None:
        if purchase.order.coupon_claim_id in self._spent:
            raise CouponInUse

    def add(self, purchase: Purchase) -> None:
        self._spent.add(purchase.order.coupon_claim_id)


class UnitsPerCustomer(Limit):
    def concerns(self, purchase: Purchase) -> bool:
        return bool(_limited(purchase) and purchase.order.customer_id)

    def read(self) -> None:
        product_ids = {pk for each in self.purchases for pk in _limited(each)}
        self._units = units_ordered(self.customer_ids, product_ids)

    def require_room(self, purchase: Purchase) -> None:
        for listing, units in purchase.products:
            ordered = self._units[purchase.order.customer_id, listing.product_id]
            require_within_limit(listing, ordered + units)

    def add(self, purchase: Purchase) -> None:
        for listing, units in purchase.products:
            self._units[purchase.order.customer_id, listing.product_id] += units


def require_within_limit(listing: Listing, units: int) -> None:
    if listing.limit_per_customer and units > listing.limit_per_customer:
        facts = {"title": listing.title, "limit": listing.limit_per_customer}
        raise LimitReached(
            _("%(title)s is limited to %(limit)d a customer.") % facts,
            product=listing.product_id,
            limit=listing.limit_per_customer,
        )


def require_within_order_limit(listing: Listing, units: int) -> None:
    if listing.limit_per_order and units > listing.limit_per_order:
        facts = {"title": listing.title, "limit": listing.limit_per_order}
        raise LimitReached(
            _("%(title)s is limited to %(limit)d an order.") % facts,
            product=listing.product_id,
            limit=listing.limit_per_order,
        )


def units_ordered(
    customer_ids: Collection[int | None], product_ids: Collection[int]
) -> Counter[tuple[int | None, int]]:
    """Units in live orders, by customer and product."""
    if not product_ids:
        return Counter()
    lines = OrderLine.objects.filter(
        USES_UP_LIMITS,
        order__customer__in=customer_ids,
        variant__product__in=product_ids,
    )
    sums = lines.order_by().values_list("order__customer", "variant__product")
    return Counter({(who, what): units for who, what, units in sums.annotate(n=Sum(KEPT_UNITS))})


def spent_claims(claim_ids: Collection[int | None]) -> set[int | None]:
    orders = Order.objects.filter(coupon_claim__in=claim_ids, status__in=LIVE_STATUSES)
    return set(orders.values_list("coupon_claim", flat=True))


def _limited(purchase: Purchase) -> list[int]:
    return [each.product_id for each, _units in purchase.products if each.limit_per_customer]
