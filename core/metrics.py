"""What processes count as they work. `operations.metrics` adds what the database knows.

A new kind of metric, such as a gauge, must also be listed in `operations.runtime.metric_files`.
"""

from bisect import bisect_right

from prometheus_client import Counter, Histogram

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 1, 3, 10)
# A request may wait for a thread for up to a minute.
_REQUEST_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 3, 10, 30, 60)

ORDERS = Counter("rushcart_orders", "Attempts to order, by outcome or error code.", ["outcome"])
LOCK_WAIT = Histogram(
    "rushcart_lock_wait_seconds", "Time that an order waited for its stock.", buckets=_SECONDS
)
POOL_WAIT = Histogram(
    "rushcart_pool_wait_seconds", "Time spent waiting for a connection.", buckets=_SECONDS
)
SHED = Counter("rushcart_shed", "Requests that found no thread in time.", ["priority"])
THREAD_WAIT = Counter(
    "rushcart_thread_wait_seconds", "Time that requests waited for a thread.", ["priority"]
)
REQUESTS = Counter("rushcart_requests", "Requests, by kind and status.", ["kind", "status"])
REQUEST_SECONDS = Histogram(
    "rushcart_request_seconds", "From arrival to answer.", ["kind"], buckets=_REQUEST_SECONDS
)

# Prometheus sees no increase in a series that begins with its first event.
for _outcome in ("placed", "replayed", "busy", "unavailable"):
    ORDERS.labels(_outcome)


def observe_all(histogram: Histogram, values: list[float]) -> None:
    """Like `observe` for each value, but with one write for each bucket."""
    in_order, counted = sorted(values), 0
    for bound, bucket in zip(histogram._upper_bounds, histogram._buckets, strict=True):
        if (within := bisect_right(in_order, bound)) > counted:
            bucket.inc(within - counted)
            counted = within
    histogram._sum.inc(sum(values))
