from collections.abc import Iterator

from core.audit import Difference
from orders.audit import money, prices, returns, stock, units


def differences() -> Iterator[Difference]:
    for part in (stock, units, prices, money, returns):
        yield from part.differences()
