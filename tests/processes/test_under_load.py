import json
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import redis
from prometheus_client.multiprocess import MultiProcessCollector

from tests.operations.test_monitoring import read_metrics
from tests.processes.support import get, manage
from tests.support.racing import wait_until

POOL, QUEUE, READS_A_MINUTE = 2, 2, 3


@pytest.fixture(scope="module")
def small_server(shop):
    yield shop.start_web(
        "small",
        workers=1,
        SHOP_POOL_SIZE=str(POOL),
        SHOP_POOL_QUEUE=str(QUEUE),
        SHOP_POOL_WAIT_SECONDS="600",
        SHOP_RATE_LIMITS="on",
        SHOP_READS_PER_MINUTE=str(READS_A_MINUTE),
        SHOP_ANONYMOUS_READS_PER_MINUTE=str(READS_A_MINUTE),
    )
    shop.stop("small")


def test_a_rehearsal_sells_exactly_and_leaves_the_shops_own_database_alone(tmp_path):
    nowhere = f"postgres://shop@/shop?host={tmp_path}"
    finished = manage(tmp_path, "rush", "--json", DATABASE_URL=nowhere)
    assert finished.returncode == 0, finished.stderr
    [outcome] = json.loads(finished.stdout)
    exact = {"strategy": "row_lock", "accepted": 10, "refused": {"out_of_stock": 90}, "oversold": 0}
    assert outcome.items() >= exact.items()
    assert {"per_second", "p50_ms", "p99_ms"} <= outcome.keys()


def test_metrics_add_up_over_web_processes(shop, till):
    def placed():
        metrics = read_metrics(get(till.port, "/metrics", till.staff).text)
        return metrics.get(("rushcart_orders_total", "placed"), 0)

    def counts_by_process():
        files = (shop.folder.path / f"metrics-{till.port}").glob("counter_*")
        return {
            (file.name, sample.value)
            for file in files
            for family in MultiProcessCollector.merge([str(file)])
            for sample in family.samples
            if sample.labels == {"outcome": "placed"}
        }

    variant, before, counts_before, orders = (
        till.new_variant(10**6),
        placed(),
        counts_by_process(),
        [],
    )

    def both_have_sold():
        with ThreadPoolExecutor(4) as threads:
            orders.extend(threads.map(till.order, [variant] * 8))
        return len(counts_by_process() - counts_before) == 2

    wait_until(both_have_sold, seconds=60)
    assert {placed() - before for _ in range(6)} == {sum(each.status == 201 for each in orders)}


def test_requests_past_the_queue_are_refused_without_waiting_and_the_rest_are_served(
    shop, till, small_server
):
    def read():
        return get(small_server, "/api/v1/staff/orders/", till.staff)

    excess = 5
    with (
        ThreadPoolExecutor(POOL + QUEUE + excess) as threads,
        psycopg.connect(shop.folder.database_url) as blocker,
    ):
        blocker.execute("LOCK TABLE orders_order")
        reads = [threads.submit(read) for _ in range(POOL + QUEUE + excess)]
        wait_until(lambda: sum(each.done() for each in reads) >= excess, seconds=60)
        refused = [each.result() for each in reads if each.done()]
    assert {(each.status_code, each.headers["Retry-After"]) for each in refused} == {(503, "2")}
    assert {each.result().status_code for each in reads} == {200, 503}
    assert read().status_code == 200


def test_a_hasty_customer_is_refused_until_the_minute_ends(shop, till, small_server):
    def read():
        return get(small_server, "/api/v1/orders/", till.customer)

    with redis.Redis.from_url(shop.folder.redis_url) as server:
        for earlier in server.keys("rate:read:user:*"):  # Left by this server's other tests.
            server.delete(earlier)
        *served, refused = [read() for _ in range(READS_A_MINUTE + 1)]
        assert ({each.status_code for each in served}, refused.status_code) == ({200}, 429)
        [count] = server.keys("rate:read:user:*")
        assert 0 < server.ttl(count) <= int(refused.headers["Retry-After"])
        server.expire(count, 0)  # Instead of waiting for it.
    assert read().status_code == 200
