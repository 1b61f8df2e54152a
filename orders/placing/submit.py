"""One buyer's order, handed to `place_orders` with those of everyone else who is waiting."""

import threading
from collections.abc import Sequence
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import Error

from accounts.models import User
from core.batching import Batcher
from core.db import SHORTEST_LOCK_WAIT, as_refusal, lock_wait_of
from core.errors import Busy, ShopError
from core.metrics import ORDERS
from orders.calculators import has_calculators
from orders.order_items import Line, Terms
from orders.order_requests import OrderRequest, Placed, Refusals
from orders.placing.batch import batch_size, most_in_a_batch, place_orders
from orders.placing.drafts import draft_orders
from orders.placing.retries import answer_refused


def place_order(
    *,
    customer: User,
    request_id: str,
    lines: Sequence[Line],
    terms: Terms | None = None,
    network: str = "",
) -> Placed:
    """Hold the stock for a new order, or return the order that this request already made."""
    return submit(
        OrderRequest(
            customer=customer,
            request_id=request_id,
            lines=lines,
            terms=terms or Terms(),
            network=network,
        )
    )


def submit(request: OrderRequest) -> Placed:
    try:
        answer = _answer(request)
        if isinstance(answer, Exception):
            raise answer
    except ShopError as refusal:
        ORDERS.labels(refusal.code).inc()
        raise
    ORDERS.labels("placed" if answer.created else "replayed").inc()
    return answer


def _answer(request: OrderRequest) -> Placed | Exception:
    if most_in_a_batch() == 1:
        return place_orders([request])[0]
    # A shop's own code may be slow, so it runs in its buyer's thread and holds up no batch.
    runs_own_code = settings.SHOP_ORDER_RULES or (request.terms.address and has_calculators())
    if runs_own_code and (refusals := _draft_alone(request)):
        return answer_refused(refusals)[request]
    # A batch hardly waits for a lock. Its buyers then go again with those who want the same rows,
    # and at last alone, so that a stuck row delays only its own buyers.
    answer = _everyone.submit(request)
    if isinstance(answer, Busy) and request.is_drafted:
        answer = _buyers_of(frozenset(request.draft.units)).submit(request)
    if isinstance(answer, Busy):
        # Only those two waits count. Time behind other batches was spent in a line that moved.
        with lock_wait_of(settings.SHOP_LOCK_WAIT_SECONDS - 2 * SHORTEST_LOCK_WAIT):
            [answer] = place_orders([request])
    return answer


def _draft_alone(request: OrderRequest) -> Refusals:
    try:
        return draft_orders([request])
    except Error as error:  # It may be a rule's own query, which must not refuse a retry.
        return {request: as_refusal(error) or error}


def _place_together(requests: list[OrderRequest]) -> list[Placed | Exception]:
    with lock_wait_of(SHORTEST_LOCK_WAIT):
        return place_orders(requests, shared=True)


_OrderBatcher = Batcher[OrderRequest, Placed | Exception]

_everyone: _OrderBatcher = Batcher(_place_together, batch_size)
_by_stock: WeakValueDictionary[frozenset[int], _OrderBatcher] = WeakValueDictionary()
_by_stock_lock = threading.Lock()


def _buyers_of(stock_ids: frozenset[int]) -> _OrderBatcher:
    with _by_stock_lock:
        return _by_stock.setdefault(stock_ids, Batcher(_place_together, batch_size))
