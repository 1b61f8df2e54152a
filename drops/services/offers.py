"""An offer is an ordinary pending order with a longer deadline, made through `place_orders`."""

import logging
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.errors import AccountClosed, AccountRequired
from core.errors import Invalid, OrderRefused, ShopError, WrongState
from core.outbox import publish
from drops.models import Candidate, Place, Stage
from drops.services.locks import lock_waiting
from orders.errors import HeldTooLong, LimitReached
from orders.order_items import Line, Terms
from orders.placing.batch import place_orders
from orders.placing.requests import Allocation, OrderRequest, Placed

logger = logging.getLogger(__name__)

C = TypeVar("C", bound=Candidate)

# How many are read and offered at a time.
ROUND = 200
# The reminder goes when this much of the time to pay is left.
_REMIND_WITH_LEFT = 1 / 4
# Refusals that would be the same tomorrow. After any other, the unit waits for its candidate.
_FOR_GOOD = (AccountClosed, AccountRequired, HeldTooLong, Invalid, LimitReached, OrderRefused)


class Round(NamedTuple, Generic[C]):
    offered: int
    refused: dict[C, str]  # Those who can never be served, and why.


def make_offers(
    candidates: Sequence[C], *, hold_seconds: int, lock_first: Callable[[], object] | None = None
) -> Round[C]:
    """Each order is committed with its candidate's stage and its event, or not at all."""
    by_request: dict[OrderRequest, C] = {}

    def record(requests: Sequence[OrderRequest]) -> None:
        if lock_first:
            lock_first()
        _record({by_request[request]: request for request in requests})

    origin, refused = candidates[0].origin, {}
    allocation = Allocation(origin=origin, hold_seconds=hold_seconds, record=record)
    for candidate in candidates:
        if candidate.customer is None:
            refused[candidate] = AccountClosed().detail
            continue
        request = OrderRequest(
            customer=candidate.customer,
            # The same for every worker, and nothing that the customer could have used already.
            request_id=f"{origin}:{salted_hmac(origin, str(candidate.pk)).hexdigest()}",
            lines=[Line(candidate.variant_id, 1)],
            terms=Terms(address=candidate.address, shipping_method=candidate.shipping_method_id),
            allocation=allocation,
            network=candidate.network if isinstance(candidate, Place) else "",
            language=candidate.language,
        )
        by_request[request] = candidate

    offered = 0
    for candidate, answer in zip(by_request.values(), place_orders([*by_request]), strict=True):
        if isinstance(answer, Placed):
            offered += 1
        elif isinstance(answer, _FOR_GOOD):
            refused[candidate] = answer.detail
        elif not isinstance(answer, ShopError):
            logger.error("%s could not be offered its unit.", candidate, exc_info=answer)
    return Round(offered, refused)


def pass_over(candidate: Candidate, reason: str, **more: object) -> bool:
    """False if they no longer waited."""
    waiting = type(candidate).objects.filter(pk=candidate.pk, stage=Stage.WAITING)
    lost = {"stage": Stage.LOST, "reason": reason[:500], "notify_at": timezone.now()}
    return bool(waiting.update(**lost, **more))


def _record(requests: dict[C, OrderRequest]) -> None:
    rows = type(next(iter(requests))).objects
    locked = lock_waiting(rows.filter(pk__in=[each.pk for each in requests])).values_list("pk")
    if len(locked) < len(requests):
        raise WrongState  # Someone has left. The batch is split, and the others go on.
    events = []
    for candidate, request in requests.items():
        order = request.purchase.order
        candidate.stage, candidate.order = Stage.OFFERED, order
        time_to_pay = order.expires_at - order.created_at
        candidate.notify_at = order.expires_at - time_to_pay * _REMIND_WITH_LEFT
        deadline = order.expires_at.isoformat()
        events.append({**candidate.facts, "order": order.pk, "expires_at": deadline})
    rows.bulk_update(requests, ["stage", "order", "notify_at"])
    if rows.model is Place:  # From here on, its order counts the person.
        rows.filter(pk__in=[each.pk for each in requests]).update(person_keys=[])
    if known := [each.pk for each in requests if isinstance(each, Place) and each.network]:
        rows.filter(pk__in=known).update(network="")  # The order has it now.
    publish("offer.made", *events)
