"""A DATABASE_URL with two hosts, and commits that wait for a synchronous standby."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from socketserver import BaseRequestHandler
from urllib.parse import urlsplit

import psycopg
import pytest

from benchmarks.support import sql
from core.postgres.failover import FollowingConnection
from operations.rehearsal.client import Client
from tests.processes.proxies import freezing_proxy, serving
from tests.processes.support import manage
from tests.processes.test_silent_database import as_a_worker
from tests.support.racing import wait_until

CANCEL_COMMITS = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
PRIVATE_LINK = "from orders.links import private_url; print(private_url(Order.objects.get(pk={})))"


@contextmanager
def standby_away_and_commits_cancelled(shop):
    over = threading.Event()

    def cancel():
        while not over.wait(0.05):
            sql(shop, CANCEL_COMMITS)

    def is_commit_held():
        warnings = []
        with psycopg.connect(shop.folder.database_url, autocommit=True) as connection:
            connection.add_notice_handler(warnings.append)
            connection.execute("SELECT pg_logical_emit_message(true, 'test', '')")
        return bool(warnings)

    def wait_for_standby(name):
        sql(shop, f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
        sql(shop, "SELECT pg_reload_conf()")
        wait_until(lambda: is_commit_held() == bool(name))

    with ThreadPoolExecutor(1) as thread:
        thread.submit(cancel)
        try:
            wait_for_standby("away")
            yield
        finally:
            wait_for_standby("")
            over.set()


@pytest.fixture(scope="module")
def till(shop, till):
    """The embedded database never has a standby."""
    yield replace(till, port=shop.start_web("outside", DATABASE_URL=shop.folder.database_url))
    shop.stop("outside")


def test_an_order_that_only_the_primary_has_is_never_acknowledged(shop, till):
    """The retry for a last unit is refused before any lock, and then finds its order by reading."""
    last_unit, plenty = till.new_variant(1), till.new_variant(9)

    def answers():
        with closing(Client(till.port)) as client:
            return [
                client.order(till.customer, variant, key=f"standby-{variant}").status
                for variant in [last_unit, plenty]
            ]

    with standby_away_and_commits_cancelled(shop):
        assert answers() == [503, 503]
        stored = "SELECT count(*) FROM orders_order WHERE request_id LIKE 'standby-%'"
        assert sql(shop, stored) == [(2,)]
        assert answers() == [503, 503]
    assert answers() == [200, 200]


def test_nor_is_a_claim_a_like_or_a_cancellation_that_is_found_afterwards(shop, till):
    with closing(Client(till.port)) as client:
        product = client.new_product(till.staff, 9)
        order = till.order(product["variants"][0]["id"]).json["id"]
        coupon = {"code": "STANDBY", "amount_off": 100}
        assert client.call("POST", "staff/coupons/", till.staff, coupon).status == 201
        made = shop.manage("shell", "-v0", "-c", PRIVATE_LINK.format(order)).stdout.strip()

        def answers():
            return [
                client.call("POST", "coupons/STANDBY/claim/", till.customer).status,
                client.call("PUT", f"likes/product/{product['id']}/", till.customer).status,
                client.call("POST", f"orders/{order}/cancel/", till.customer).status,
                client.call("GET", f"orders/{order}/", till.customer).status,
                client.call("GET", "orders/", till.customer).status,
                client.send("GET", f"/orders/{order}/?{urlsplit(made).query}", None, {}).status,
            ]

        with standby_away_and_commits_cancelled(shop):
            answers()
            assert answers() == [503] * 6
        assert answers() == [409, 200, 200, 200, 200, 200]


def test_nor_does_a_final_refusal_rest_on_it(shop, till):
    order, ([other], _) = till.buy(till.new_variant(1)), shop.tokens(1)
    with closing(Client(till.port)) as client:
        coupon = {"code": "LAST", "amount_off": 100, "quantity": 1}
        assert client.call("POST", "staff/coupons/", till.staff, coupon).status == 201

        def refusals():
            cancel = client.call("POST", f"orders/{order}/cancel/", till.customer)
            claims = [client.call("POST", "coupons/LAST/claim/", other) for _ in range(2)]
            return [each.code for each in [cancel, *claims]]

        with standby_away_and_commits_cancelled(shop):
            assert client.call("POST", f"staff/orders/{order}/ship/", till.staff, {}).status == 503
            assert client.call("POST", "coupons/LAST/claim/", till.customer).status == 503
            assert refusals() == ["unavailable"] * 3
        assert refusals() == ["wrong_state", "coupon_exhausted", "coupon_exhausted"]
        with standby_away_and_commits_cancelled(shop):  # Redis now remembers that none is left.
            assert refusals() == ["unavailable"] * 3


def test_a_worker_leaves_a_frozen_primary_although_another_server_answers(shop, tmp_path):
    with freezing_proxy(shop.folder, tmp_path, at=b"freeze") as url:
        both = f"{url},{shop.folder.postgres_sockets}"
        assert as_a_worker(tmp_path, both, "SELECT 'freeze'") == ["answered", "gave up"]


def test_only_the_first_connection_tries_a_lost_primary(shop, tmp_path):
    tries = []

    class HangUp(BaseRequestHandler):
        def handle(self):
            tries.append(self)

    with serving(HangUp, tmp_path):
        FollowingConnection._last_reached = ("", "")
        hosts = f"{tmp_path},{shop.folder.postgres_sockets}"
        for _ in range(3):
            FollowingConnection.connect(host=hosts, user="rushcart", dbname="postgres").close()
    assert len(tries) == 1


def test_two_hosts_mean_the_one_that_takes_writes_and_short_waits(tmp_path):
    code = (
        "import json; from django.db import connection;"
        " print(json.dumps(connection.get_connection_params(), default=str))"
    )
    url = "postgres://shop@db1:5432,db2:5433/shop?connect_timeout=3"
    given = json.loads(manage(tmp_path, "shell", "-v0", "-c", code, DATABASE_URL=url).stdout)
    names = ["host", "port", "target_session_attrs", "tcp_user_timeout", "connect_timeout"]
    assert [given[name] for name in names] == ["db1,db2", "5432,5433", "read-write", 5000, 3]
