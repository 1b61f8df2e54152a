"""One client may keep a size from everybody else for one hold, and no longer.

A client is a customer, and for a buyer with no verified address also their network address. It
*keeps* a stock row while it holds more of it unpaid than is left free. Once it has let a hold go,
an order that would keep the row gets only what is left of one hold, and then none.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Case, F, Max, Min, Q, QuerySet, Sum, When
from django.db.models.functions import Coalesce, Least, TruncSecond
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.verification import verified_addresses
from orders.errors import HeldTooLong
from orders.limits.networks import anonymised, memory, placed_from
from orders.locks import KeyKind, lock_keys
from orders.models import Order, OrderLine
from orders.models.choices import LIVE_STATUSES, PAID_STATUSES
from orders.order_requests import OrderRequest

# A customer's id, or a `network_digest`.
Client = int | str

# One order of up to this many is what anybody's neighbour might leave unpaid.
A_FEW = 3
# A hold is refused rather than cut to less than this part of its length.
_SHORTEST = 1 / 20


def one_hold() -> timedelta:
    return timedelta(seconds=settings.SHOP_HOLD_SECONDS)


def lately_ended(now: datetime) -> Q:
    """Of orders: those that make their client a suspect."""
    ended = [Order.Status.CANCELLED, Order.Status.EXPIRED]
    return Q(status__in=ended, updated_at__gt=now - one_hold())


class _Hold(NamedTuple):
    units: int
    began: datetime
    ended: datetime


@dataclass
class _Record:
    """What one client has lately done with one stock row."""

    holding: list[_Hold] = field(default_factory=list)
    let_go: list[_Hold] = field(default_factory=list)
    held: int = 0
    paid: int = 0
    is_released: bool = False

    def hold(self, units: int, since: datetime, now: datetime) -> None:
        self.holding.append(_Hold(units, since, now))
        self.held += units

    def enter(self, row: Any, now: datetime) -> None:
        if row.status in PAID_STATUSES:
            self.paid += row.units
        elif row.status == Order.Status.PENDING:
            self.hold(row.units, row.began, now)
        else:
            self.let_go.append(_Hold(row.units, row.began, max(row.began, row.ended)))
            self.is_released |= row.is_released and row.ended > now - one_hold()

    def looks_like_neighbours(self, units: int) -> bool:
        """Many people share an address. Some of them do not pay, but more do."""
        is_one_slip = len(self.let_go) == 1 and self.let_go[0].units <= A_FEW
        return not self.is_released and (is_one_slip or self.held + units < self.paid)

    def seconds_left(self, units: int, free: int, now: datetime) -> int | None:
        """For how long it may hold these units as well. None if there is nothing against it."""
        if self.is_released:
            return 0
        if not (recent := [hold for hold in self.let_go if hold.ended > now - one_hold()]):
            return None
        if self.held + units <= free - units:
            return settings.SHOP_HOLD_SECONDS
        kept = _time_over((self.held + free) / 2, recent + self.holding)
        return ceil((one_hold() - kept).total_seconds())


class HoldAllowances:
    """How long the clients of a batch may hold, to which each accepted request is added.

    `suspects` are those who have lately let any hold go. Nobody else costs a statement.
    """

    def __init__(
        self, requests: Sequence[OrderRequest], now: datetime, suspects: Collection[Client]
    ) -> None:
        self._now = now
        self._records: defaultdict[tuple[Client, int], _Record] = defaultdict(_Record)
        self._free: Counter[int] = Counter()
        self._judged = {
            request
            for request in (requests if suspects else [])
            if not (request.allocation and request.allocation.origin == Order.Origin.RAFFLE)
            and any(
                each and each in suspects
                for each in (request.customer_id, request.network, anonymised(request.network))
            )
        }
        self._networks = {request.network for request in self._judged} - {""}
        if stock_ids := {pk for request in self._judged for pk in request.draft.units}:
            if self._networks:
                lock_keys(KeyKind.NETWORK, self._networks)
            self._read(stock_ids)

    def shorten(self, request: OrderRequest, seconds: int) -> int:
        """How many of these seconds the request's hold may last. Refuses one that is too short."""
        if request not in self._judged:
            return seconds
        for stock_id, units in request.draft.units.items():
            for client in _clients_of(request):
                record, is_network = self._records[client, stock_id], client == request.network
                if is_network and record.looks_like_neighbours(units):
                    continue
                left = record.seconds_left(units, self._free[stock_id], self._now)
                if left is None or left >= seconds:
                    continue
                if is_network and request.customer_id in self._verified:
                    continue
                if left < settings.SHOP_HOLD_SECONDS * _SHORTEST:
                    raise self._refusal(request, stock_id, record, is_network=is_network)
                seconds = left
        return seconds

    def add(self, request: OrderRequest) -> None:
        if not self._judged:
            return
        self._free.subtract(request.draft.units)
        for stock_id, units in request.draft.units.items():
            for client in _clients_of(request):
                self._records[client, stock_id].hold(units, self._now, self._now)

    @cached_property
    def _verified(self) -> set[int]:
        customer_ids = {request.customer_id for request in self._judged}
        return set(verified_addresses(customer_ids).values_list("user", flat=True))

    def _read(self, stock_ids: Collection[int]) -> None:
        sharing = defaultdict(set)
        for network in self._networks:
            sharing[network].add(network)
            sharing[anonymised(network)].add(network)
        customer_ids = {request.customer_id for request in self._judged}
        for row in _history(customer_ids, self._networks, stock_ids, self._now):
            self._free[row.stock] = row.free
            for client in [row.customer_id, *sharing[row.network]]:
                self._records[client, row.stock].enter(row, self._now)

    def _refusal(
        self, request: OrderRequest, stock_id: int, record: _Record, *, is_network: bool
    ) -> HeldTooLong:
        title = next(item.listing.name for item in request.draft.items if item.stock_id == stock_id)
        over_at = max(hold.ended for hold in record.let_go) + one_hold()
        seconds = max(ceil((over_at - self._now).total_seconds()), 1)
        minutes = ceil(seconds / 60)
        if request.allocation:
            message = _("You, or someone on your network, had just held %(title)s without paying.")
        elif is_network:
            message = ngettext(
                "Someone on your network held %(title)s without paying. Sign in with a confirmed "
                "email address, or order it in %(count)d minute.",
                "Someone on your network held %(title)s without paying. Sign in with a confirmed "
                "email address, or order it in %(count)d minutes.",
                minutes,
            )
        else:
            message = ngettext(
                "You held %(title)s without paying. You can order it again in %(count)d minute.",
                "You held %(title)s without paying. You can order it again in %(count)d minutes.",
                minutes,
            )
        return HeldTooLong(message % {"title": title, "count": minutes}, retry_after=seconds)


def _clients_of(request: OrderRequest) -> list[Client]:
    return [request.customer_id, request.network] if request.network else [request.customer_id]


def _history(
    customer_ids: set[int], networks: set[str], stock_ids: Collection[int], now: datetime
) -> QuerySet[OrderLine, Any]:
    """One statement, so that what is free and what they hold are true of the same moment."""
    pending, paid = Q(status=Order.Status.PENDING), Q(status__in=PAID_STATUSES)
    # An offer of the merchant's own length was not asked for just then, so it does not count.
    is_short = Q(origin="") | Q(expires_at__lte=F("created_at") + one_hold())
    orders = Order.objects.filter(
        Q(customer__in=customer_ids) | placed_from(networks),
        pending | Q(updated_at__gt=now - memory()),
        is_short | paid | Q(released_as_hoard=True),
        origin__in=["", Order.Origin.WAITLIST],
    )
    grace = timedelta(seconds=settings.SHOP_PAYMENT_GRACE_SECONDS)
    ended = Coalesce("order__paid_at", Least("order__updated_at", F("order__expires_at") + grace))
    lines = OrderLine.objects.filter(order__in=orders, stock__in=stock_ids).alias(end=ended)
    lines = lines.filter(Q(order__status=Order.Status.PENDING) | Q(end__gt=now - memory()))
    # A crowd may share an address, so its paid orders come as one row, and its holds by the second.
    groups = {
        "customer_id": Case(When(order__customer__in=customer_ids, then="order__customer")),
        "network": F("order__network"),
        "status": F("order__status"),
        "is_released": F("order__released_as_hoard"),
        "free": F("stock__total") - F("stock__reserved") - F("stock__sold"),
        "ended_order": Case(When(~Q(order__status__in=LIVE_STATUSES), then="order")),
        "second": Case(When(order__paid_at=None, then=TruncSecond("order__created_at"))),
    }
    sums = {"units": Sum("quantity"), "began": Min("order__created_at"), "ended": Max(ended)}
    rows = lines.order_by().values("stock", **groups).annotate(**sums)
    return rows.values_list("stock", *groups, *sums, named=True)


def _time_over(level: float, holds: Collection[_Hold]) -> timedelta:
    """For how long these holds together came to more than `level` units."""
    steps = [(hold.began, hold.units) for hold in holds]
    steps += [(hold.ended, -hold.units) for hold in holds]
    total, units, since = timedelta(), 0, None
    for moment, change in sorted(steps):
        if since and units > level:
            total += moment - since
        units, since = units + change, moment
    return total
