"""The promises, as comparisons between what buyers were told and what the books hold."""

from benchmarks.drill.books import Books
from benchmarks.drill.checks import coupons, money, orders, returns
from benchmarks.drill.history import History

_CHECKS = [
    *(orders.answers, orders.orders, orders.statuses, orders.stock),
    *(orders.limits, orders.turns, orders.killed_batches),
    *(coupons.claims, coupons.discounts),
    *(returns.requests, returns.amounts),
    *(money.gateway_record, money.money_kept, money.settled),
]


def broken_promises(history: History, books: Books) -> list[str]:
    return list(dict.fromkeys(found for check in _CHECKS for found in check(history, books)))
