"""Placing orders, many in one transaction: read, decide, write, and lock the stock last.

A customer's `request_id` makes one order, however often it is sent. The stock is locked by
`inventory.locks.lock_stock`, a `select_for_update` in key order.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db import IntegrityError, connection
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.open_accounts import require_open
from core.db import as_refusal, violated_constraint, violates_foreign_key
from core.errors import Busy, IdempotencyKeyReused, Invalid, Unavailable, WrongState
from coupons.errors import CouponInUse
from inventory import services as inventory
from inventory.errors import Shortage
from inventory.strategies import is_built_in
from orders import events
from orders.limits.abandoned_holds import AbandonedHolds
from orders.limits.early_access import EarlyCaps
from orders.limits.guests import GuestHoldings
from orders.limits.hoarding import HoldAllowances
from orders.limits.one_per_person import SharedLimits
from orders.limits.per_customer import Holdings
from orders.limits.turns import turns_of
from orders.locks import lock_carts, lock_customers
from orders.models import CartLine, Order, OrderLine
from orders.order_items import MAX_LINES, out_of_stock
from orders.order_requests import OrderRequest, Placed, Refusals, refusals_of, refuse_all
from orders.placing.drafts import draft_orders
from orders.placing.retries import answer_refused
from waiting_room.services import use_turns


def place_orders(
    requests: Sequence[OrderRequest], *, shared: bool = False
) -> list[Placed | Exception]:
    """For each request: its new order, the order that its request id made before, or a refusal.

    `shared` says that other buyers are waiting for this call, so it must not queue for a row.
    """
    refusals: Refusals = {}
    waiting = list(requests)
    while waiting:
        size = batch_size(waiting)
        batch, waiting = waiting[:size], waiting[size:]
        refusals |= _place_or_split(batch, shared)
    # A retry is refused for what its own first try took: the request id, the last unit, the coupon.
    answers = answer_refused(refusals)
    return [answers.get(each) or Placed(each.draft.order, created=True) for each in requests]


def _place_batch(requests: Sequence[OrderRequest], shared: bool) -> Refusals:
    refusals = draft_orders(requests)
    drafted = [request for request in requests if request not in refusals]
    available: dict[int, int] = {}
    for item in (item for request in drafted for item in request.draft.items):
        if item.stock_id:  # Drafts differ in age. Too high a figure is put right under the lock.
            available[item.stock_id] = max(
                available.get(item.stock_id, 0), item.listing.available or 0
            )
    while drafted:
        try:
            with inventory.reserving_transaction(available, batch=shared):
                return refusals | _write(drafted, Counter(available))
        except Shortage as shortage:
            # Another process was quicker. Go again with those who fit, in order of arrival.
            if len(drafted) == 1:
                refusal = partial(out_of_stock, drafted[0].draft.items, shortage.available)
                return refusals | refuse_all(drafted, refusal)
            available |= shortage.available
    return refusals


def _write(requests: Sequence[OrderRequest], available: Counter[int]) -> Refusals:
    carts = lock_carts({request.customer_id for request in requests if request.from_cart})
    accounts = lock_customers({request.customer_id for request in requests})
    now = timezone.now()
    # Each takes its own locks and then reads, so they stand in the lock order.
    guests, people = GuestHoldings(requests, now), SharedLimits(requests)
    own, abandoned = Holdings(requests, now), AbandonedHolds(requests, now)
    counts = (own, people, guests, EarlyCaps(requests, now))
    allowances = HoldAllowances(requests, now, own.lately_let_go)
    ordered_cart_lines: list[int] = []

    def accept(request: OrderRequest) -> None:
        account = require_open(request.customer, accounts)
        if request.from_cart and list(carts[request.customer_id].values()) != request.lines:
            raise WrongState(_("The cart changed during checkout. Look at it again."))
        for count in counts:
            count.require_room_for(request)
        abandoned.require_no_wait(request)
        units = request.draft.units
        if short := {pk: available[pk] for pk in units if available[pk] < units[pk]}:
            raise out_of_stock(request.draft.items, short)
        seconds = allowances.shorten(request, request.hold_seconds)

        _complete(request, account.email, now, seconds)
        for count in counts:
            count.add(request)
        allowances.add(request)
        available.subtract(units)
        if request.from_cart:
            ordered_cart_lines.extend(carts.pop(request.customer_id))

    refusals = refusals_of(requests, accept)
    if not (accepted := [request for request in requests if request not in refusals]):
        return refusals
    drafts, allocation = [request.draft for request in accepted], accepted[0].allocation
    if ordered_cart_lines:
        CartLine.objects.filter(pk__in=ordered_cart_lines).delete()
    # The unique constraints on the request id and on the coupon are the backstop.
    insert_orders([draft.order for draft in drafts])
    people.record(accepted)
    use_turns(turns_of(each.order for each in drafts if each.order.is_paid))
    if allocation:
        allocation.record(accepted)
    is_kept = allocation and allocation.origin == Order.Origin.WAITLIST
    reserve = inventory.reserve_kept if is_kept else inventory.reserve_all
    actor = events.SYSTEM if allocation else events.CUSTOMER
    reserve({each.order.cause: each.units for each in drafts}, actor=actor)
    free = {each.order.cause: each.units for each in drafts if each.order.is_paid}
    inventory.confirm_all(free, actor=events.SYSTEM)
    return refusals


def _complete(request: OrderRequest, email: str | None, now: datetime, seconds: int) -> None:
    order = request.draft.order
    order.customer, order.email = request.customer, email or order.email
    order.request_id, order.request_digest = request.request_id, request.digest
    order.language, order.network = request.language, request.network
    order.created_at = order.updated_at = now
    if request.allocation:
        order.origin = request.allocation.origin
    order.expires_at = now + timedelta(seconds=seconds)
    order.payments = []
    listings = {item.listing.variant_id: item.listing for item in request.draft.items}
    for line in order.items:
        listing = listings[line.variant_id]
        line.limit_per_customer = listing.limit_per_customer
        line.limit_per_order = listing.limit_per_order
        if admission := request.draft.admissions.get(listing.product_id):
            line.turn_id = admission.turn_id
    if order.total == 0 and not order.needs_address:
        order.status, order.paid_at = Order.Status.PAID, now


def insert_orders(orders: list[Order]) -> None:
    Order.objects.bulk_create(orders)
    for order in orders:
        for line in order.items:
            line.order_id = order.pk
    OrderLine.objects.bulk_create([line for order in orders for line in order.items])
    events.record_placed(orders)


def _place_or_split(requests: Sequence[OrderRequest], shared: bool) -> Refusals:
    """Halve a batch that fails until the request at fault is alone, so that no other suffers."""
    try:
        return _place_batch(requests, shared)
    except Exception as error:
        cause = as_refusal(error) or error
        if isinstance(cause, Busy | Unavailable):
            return refuse_all(requests, type(cause))
        if len(requests) == 1:
            return refuse_all(requests, partial(_explain, cause))
    half = len(requests) // 2
    return _place_or_split(requests[:half], shared) | _place_or_split(requests[half:], shared)


def _explain(error: Exception) -> Exception:
    constraint = isinstance(error, IntegrityError) and violated_constraint(error)
    if constraint == "one_order_per_request":
        return IdempotencyKeyReused()
    if constraint == "one_live_order_per_claim":
        return CouponInUse()
    if violates_foreign_key(error):
        return Invalid.field("lines", _("Something in this order has just been deleted."))
    return error


def batch_size(requests: Sequence[OrderRequest]) -> int:
    """How many of these, from the first, may share a transaction."""
    lines = 0
    for count, request in enumerate(requests[: most_in_a_batch()]):
        lines += len(request.lines)
        if count and lines > MAX_LINES:
            return count
    return min(len(requests), most_in_a_batch())


def most_in_a_batch() -> int:
    """A shop's own strategy was promised one order at a time, in the buyer's own thread."""
    return settings.SHOP_ORDER_BATCH if is_built_in() and not connection.in_atomic_block else 1
