"""A buyer's request for an order, on its way through `place_orders`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.db import Error
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.models import User
from core.errors import Invalid
from core.idempotency import MAX_REQUEST_ID_LENGTH, fingerprint
from core.languages import current_language
from core.validation import is_text
from orders.models import Order
from orders.models.lines import units_by_stock
from orders.order_items import Item, Line, Terms
from waiting_room.services import Admission


class Placed(NamedTuple):
    order: Order
    created: bool  # False when this was a retry.


@dataclass(frozen=True)
class Draft:
    """A priced order that is not saved yet, and the catalogue as it was read for it."""

    order: Order
    items: list[Item]
    admissions: dict[int, Admission] = field(default_factory=dict)  # By product.

    @cached_property
    def units(self) -> Counter[int]:
        return units_by_stock(self.items)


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
    # Kept, so that a request that has to go again is priced, and shown to the rules, only once.
    draft: Draft = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.customer_id, self.request_id = customer_id_of(self.customer), str(self.request_id)
        if len(self.request_id) > MAX_REQUEST_ID_LENGTH or not is_text(self.request_id):
            message = _("Use up to %(most)d printable characters.") % {
                "most": MAX_REQUEST_ID_LENGTH
            }
            raise Invalid.field("request_id", message)
        self.network = self.network if settings.SHOP_CAP_UNPAID_ORDERS else ""
        self.key = (self.customer_id, self.request_id)
        # A checkout is judged without its lines, because its retry finds the cart empty.
        self.digest = fingerprint("cart" if self.from_cart else self.lines, self.terms.for_digest())

    @property
    def hold_seconds(self) -> int:
        return self.allocation.hold_seconds if self.allocation else settings.SHOP_HOLD_SECONDS

    @property
    def is_drafted(self) -> bool:
        return hasattr(self, "draft")


# Why each of these requests has no order: a `ShopError`, or else a fault in the code.
Refusals = dict[OrderRequest, Exception]


def refusals_of(
    requests: Iterable[OrderRequest], check: Callable[[OrderRequest], object]
) -> Refusals:
    """Run `check` on each request, in that request's language, and collect what it raises."""
    refusals: Refusals = {}
    own_language = translation.get_language()
    for request in requests:
        try:
            # Switching takes longer than most checks do.
            same = request.language == own_language
            with nullcontext() if same else translation.override(request.language):
                check(request)
        except Error:
            raise  # The database's trouble is not one request's.
        except Exception as refusal:
            refusals[request] = refusal
    return refusals


def refuse_all(requests: Iterable[OrderRequest], refusal: Callable[[], Exception]) -> Refusals:
    refusals: Refusals = {}
    for request in requests:
        with translation.override(request.language):
            refusals[request] = refusal()
    return refusals
