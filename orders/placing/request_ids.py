"""A customer's `request_id` makes one order. Sent again, it is answered with that order."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.token_stamps import open_accounts, require_open
from core.db import as_refusal, await_standby
from core.errors import DatabaseUnavailable, IdempotencyKeyReused
from core.idempotency import require_same_request
from orders.limits.hoarding import Client, one_hold, stored_forms
from orders.models import Order
from orders.models.choices import LIVE_STATUSES
from orders.models.order import joined_request_id
from orders.placing.requests import Answers, OrderRequest, Placed, answering, refuse_all


def find_by_request(customer: User, request_id: str) -> Order | None:
    if order := Order.objects.filter(customer=customer, request_id=request_id).first():
        await_standby()
    return order


def find_earlier_orders(
    requests: Collection[OrderRequest], *, are_known: bool = False
) -> dict[tuple[int | None, str], Order]:
    """The orders that these request ids have made, by `OrderRequest.key`."""
    if not requests:
        return {}
    orders = Order.objects.filter(
        customer__in={each.customer_id for each in requests},
        request_id__in={each.request_id for each in requests},
    )
    # Most refusals are no retry, and asking for whole orders costs twice as much.
    found = orders if are_known or orders.exists() else []
    return {(order.customer_id, order.request_id): order for order in found}


def answer_retry(request: OrderRequest, earlier: Order) -> Placed:
    require_same_request(earlier.request_digest, request.digest)
    return Placed(earlier, created=False)


def answer_retries_among(refusals: Answers) -> Answers:
    """A retry may not get as far as the locks, as when its first try took the last unit."""
    answers = dict(refusals)
    requests = [each for each, why in refusals.items() if not isinstance(why, DatabaseUnavailable)]
    if not requests:
        return answers
    try:
        accounts = open_accounts(User.objects.filter(pk__in={r.customer_id for r in requests}))
        if earlier := find_earlier_orders(requests):
            await_standby()
    except Error as error:  # Others of the batch are placed, and must be told so.
        refusal = as_refusal(error)
        return answers | refuse_all(requests, type(refusal)) if refusal else answers
    for request in requests:
        with answering(request, answers):
            require_open(request.customer, accounts)
            if order := earlier.get(request.key):
                answers[request] = answer_retry(request, order)
    return answers


class RecentOrders:
    """Which request ids are used. Read under the customers' locks.

    Every batch pays for this statement, so it also brings what two of the limits count.
    """

    def __init__(self, requests: Sequence[OrderRequest], now: datetime) -> None:
        self.unpaid_until: defaultdict[object, list[datetime]] = defaultdict(list)
        self.lately_let_go: set[Client] = set()
        used = set()
        for customer_id, request_id, status, expires_at, network in _read_recent(requests, now):
            used.add((customer_id, request_id))
            if status == Order.Status.PENDING and expires_at > now:
                self.unpaid_until[customer_id].append(expires_at)
            elif status not in LIVE_STATUSES and settings.SHOP_CAP_UNPAID_ORDERS:
                self.lately_let_go |= {customer_id, network}
        self.repeated = [request for request in requests if request.key in used]
        self._request_ids = {request_id for _customer_id, request_id in used}

    def require_not_joined(self, request: OrderRequest) -> None:
        """A guest's order that has joined an account is no longer theirs to be shown."""
        if request.customer.is_guest and joined_request_id(*request.key) in self._request_ids:
            raise IdempotencyKeyReused(_("This order was placed, and is now in your account."))


def _read_recent(requests: Sequence[OrderRequest], now: datetime) -> list[tuple[Any, ...]]:
    """In SQL, to make PostgreSQL look each customer up. As a drop opens, its statistics call
    unpaid orders rare, and for one `WHERE` it would read all of them for every batch.
    """
    select = "SELECT customer_id, request_id, status, expires_at, network FROM orders_order WHERE"
    own = "request_id = ANY(%(ids)s)"
    ended = "status IN ('cancelled', 'expired') AND updated_at > %(lately)s"
    if settings.SHOP_CAP_UNPAID_ORDERS:
        own = f"({own} OR status = 'pending' OR {ended}) IS TRUE"
    sql = "SELECT own.* FROM unnest(%(customers)s::bigint[]) AS buyer, "
    sql += f"LATERAL ({select} customer_id = buyer AND {own} OFFSET 0) AS own"
    if networks := stored_forms(each.network for each in requests):
        sql += f" UNION {select} network = ANY(%(networks)s) AND network <> '' AND {ended}"
    if guests := [each for each in requests if each.customer.is_guest]:
        sql += f" UNION {select} email = ANY(%(emails)s) AND request_id = ANY(%(joined_ids)s)"
    values: dict[str, Any] = {
        "customers": list({each.customer_id for each in requests}),
        "ids": [each.request_id for each in requests],
        "lately": now - one_hold(),
        "networks": list(networks),
        "emails": [each.purchase.order.email for each in guests],
        "joined_ids": [joined_request_id(*each.key) for each in guests],
    }
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())
