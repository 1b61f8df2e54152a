"""What an erasure would do, for the pages that ask before it."""

from typing import NamedTuple

from orders.models import Order
from privacy.open_business import open_business
from privacy.subjects import Subject


class Preview(NamedTuple):
    orders: int
    unpaid_orders: int
    open_business: list[str]


def preview(subject: Subject) -> Preview:
    statuses = dict(subject.orders().values_list("pk", "status"))
    unpaid = list(statuses.values()).count(Order.Status.PENDING)
    return Preview(len(statuses), unpaid, open_business(list(statuses)))
