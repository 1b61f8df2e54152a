"""Telling a retry from a new request, by its request id."""

from django.db import Error

from accounts.models import User
from accounts.open_accounts import open_accounts, require_open
from core.db import as_refusal
from core.errors import DatabaseUnavailable, IdempotencyKeyReused
from orders.models import Order
from orders.order_requests import OrderRequest, Placed, Refusals, refusals_of, refuse_all


def find_by_request(customer: User, request_id: str) -> Order | None:
    return Order.objects.filter(customer=customer, request_id=request_id).first()


def answer_refused(refusals: Refusals) -> dict[OrderRequest, Placed | Exception]:
    """The order that each request id has made already, and otherwise the refusal."""
    doubtful = [each for each, why in refusals.items() if not isinstance(why, DatabaseUnavailable)]
    try:
        return {**refusals, **_second_thoughts(doubtful)}
    except Error as error:
        if refusal := as_refusal(error):  # Others of the batch are placed, and must be told so.
            return {**refusals, **refuse_all(doubtful, type(refusal))}
        return {**refusals}


def _second_thoughts(requests: list[OrderRequest]) -> dict[OrderRequest, Placed | Exception]:
    if not requests:
        return {}
    accounts = open_accounts(User.objects.filter(pk__in={each.customer_id for each in requests}))
    orders = Order.objects.filter(
        customer__in=accounts, request_id__in={each.request_id for each in requests}
    )
    earlier = {(order.customer_id, order.request_id): order for order in orders}
    replays: dict[OrderRequest, Placed] = {}

    def replay(request: OrderRequest) -> None:
        require_open(request.customer, accounts)
        if order := earlier.get(request.key):
            if order.request_digest != request.digest:
                raise IdempotencyKeyReused
            replays[request] = Placed(order, created=False)

    return {**refusals_of(requests, replay), **replays}
