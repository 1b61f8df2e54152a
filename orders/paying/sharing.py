"""Lets the buyers who wait in one process take a step of their payments in one transaction."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, Protocol, TypeVar

from django.conf import settings
from django.db import connection

from core.batching import Batcher
from core.db import SHORTEST_LOCK_WAIT, bounded_transaction, lock_wait_of
from core.errors import Busy, Unavailable
from orders.locks import lock_free_orders
from orders.models import Order

logger = logging.getLogger(__name__)


class AboutAnOrder(Protocol):
    @property
    def order_id(self) -> int: ...


Request = TypeVar("Request", bound=AboutAnOrder)
Answer = TypeVar("Answer")


class SharedStep(Generic[Request, Answer]):
    """`step` gets requests with their locked orders, and answers those that it can.

    Whoever is left out goes on alone, as does everybody if the transaction fails. So a batch never
    waits for an order, and nobody is refused for what a neighbour did.
    """

    def __init__(self, step: Callable[[Mapping[Request, Order]], Mapping[Request, Answer]]) -> None:
        self._step = step
        self._batcher = Batcher(self._answer_in_lists, _batch_size)

    def submit(self, request: Request) -> Answer | None:
        """Once the transaction has committed. None if nothing was done for this request."""
        if settings.SHOP_ORDER_BATCH == 1 or connection.in_atomic_block:
            return None
        return next(iter(self._batcher.submit(request)), None)

    def run(self, requests: Sequence[Request]) -> Mapping[Request, Answer]:
        firsts = {each.order_id: each for each in reversed(requests)}  # A second tap goes alone.
        try:
            with lock_wait_of(SHORTEST_LOCK_WAIT), bounded_transaction(defer_foreign_keys=False):
                return self._step({firsts[order.pk]: order for order in lock_free_orders(firsts)})
        except Unavailable:
            raise  # It may have committed, and going again would only wait as long again.
        except Exception as error:
            if not isinstance(error, Busy):
                logger.warning("A batch of payments failed, so each goes alone: %r", error)
            return {}

    def _answer_in_lists(self, requests: list[Request]) -> list[list[Answer]]:
        """To the batcher, None would mean that the batch's thread had failed."""
        answers = self.run(requests)
        return [[answers[each]] if each in answers else [] for each in requests]


def _batch_size(requests: Sequence[object]) -> int:
    return min(len(requests), settings.SHOP_ORDER_BATCH)
