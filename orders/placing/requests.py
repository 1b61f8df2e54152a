"""A buyer's request for an order, on its way through `place_orders`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.conf import settings
from django.db import Error
from django.utils import translation

from accounts.customers import customer_id_of
from accounts.models import User
from core.idempotency import fingerprint, require_request_id
from core.languages import current_language
from orders.limits.base import Purchase
from orders.models import Order
from orders.order_items import Line, Terms


class Placed(NamedTuple):
    order: Order
    created: bool  # False when this was a retry.


# An exception is why there is no order: a `ShopError`, or else a fault in the code.
Answer = Placed | Exception


@dataclass(frozen=True, kw_only=True)
class Allocation:
    """Why the shop itself asks for some orders: to offer units to a raffle's or waitlist's people.

    Requests that go to `place_orders` together have the same one, or none.
    """

    origin: str
    hold_seconds: int
    # Called with the requests whose orders are written, before the stock is locked. If it
    # raises, they are rolled back.
    record: Callable[[Sequence["OrderRequest"]], None]


@dataclass(eq=False, kw_only=True)
class OrderRequest:
    customer: User
    request_id: str
    lines: Sequence[Line]
    terms: Terms
    from_cart: bool = False
    allocation: Allocation | None = None
    network: str = ""  # The buyer's `network_digest`. A retry may come from another.
    language: str = field(default_factory=current_language)
    # `prepare_orders` sets one of these. They are kept, so that a request that has to go again is
    # priced, and shown to the rules, only once.
    purchase: Purchase = field(init=False, repr=False)
    refusal: Answer | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.customer_id, self.request_id = customer_id_of(self.customer), str(self.request_id)
        require_request_id(self.request_id, may_be_blank=True)
        self.network = self.network if settings.SHOP_CAP_UNPAID_ORDERS else ""
        self.key = (self.customer_id, self.request_id)
        # A checkout is judged without its lines, because its retry finds the cart empty.
        self.digest = fingerprint("cart" if self.from_cart else self.lines, self.terms.for_digest())

    @property
    def hold_seconds(self) -> int:
        return self.allocation.hold_seconds if self.allocation else settings.SHOP_HOLD_SECONDS

    @property
    def is_prepared(self) -> bool:
        return hasattr(self, "purchase")


Answers = dict[OrderRequest, Answer]


@contextmanager
def answering(request: OrderRequest, answers: Answers) -> Iterator[None]:
    """Run in this request's language. What is raised is its answer, and stops no other."""
    try:
        if request.language == translation.get_language():  # Switching takes longer than a check.
            yield
        else:
            with translation.override(request.language):
                yield
    except Error:
        raise  # The database's trouble is not one request's.
    except Exception as refusal:
        answers[request] = refusal


def refuse_all(requests: Iterable[OrderRequest], refusal: Callable[[], Exception]) -> Answers:
    refusals: Answers = {}
    for request in requests:
        with translation.override(request.language):
            refusals[request] = refusal()
    return refusals
