from collections.abc import Iterator

from core.audit import Difference
from orders.audit import money, prices, replacements, returns, stock, units, worth


def differences() -> Iterator[Difference]:
    for part in (stock, units, prices, money, returns, replacements, worth):
        yield from part.differences()
