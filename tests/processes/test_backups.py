import os
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg
import pytest

from benchmarks.support import sql
from operations.runtime.scratch import scratch_shop
from tests.processes.proxies import pgbouncer, proxy_with_own_process_ids
from tests.processes.support import manage, refusal
from tests.releases import RECORDS, RELEASES
from tests.support.migrated import cloned_shop
from tests.support.racing import wait_until


@pytest.fixture(scope="module")
def taken_in_a_rush(shop, till, tmp_path_factory):
    """A backup, and the orders that had been paid before it was begun."""
    file, over, paid = tmp_path_factory.mktemp("backups") / "shop.dump", threading.Event(), []
    variant = till.new_variant(10**6)

    def keep_buying():
        while not over.is_set():
            paid.append(till.buy(variant))

    with ThreadPoolExecutor(3) as threads:
        buyers = [threads.submit(keep_buying) for _ in range(3)]
        try:
            wait_until(lambda: len(paid) >= 10, seconds=60)
            paid_before = set(paid)
            shop.manage("backup", str(file))
        finally:
            over.set()
    for buyer in buyers:
        buyer.result()
    return file, paid_before


@pytest.fixture
def backup(taken_in_a_rush):
    return taken_in_a_rush[0]


@pytest.fixture
def newer_order(backup, till):
    return till.buy(till.new_variant(1))


def test_a_backup_taken_in_a_rush_restores_into_an_empty_shop_and_passes_the_audit(taken_in_a_rush):
    file, paid_before = taken_in_a_rush
    with scratch_shop(durable=False, migrate=False) as empty:
        empty.manage("restore", str(file), "--noinput")
        assert empty.audit() == []
        paid = sql(empty, "SELECT id FROM orders_order WHERE status = 'paid'")
    assert {order_id for [order_id] in paid} >= paid_before


@pytest.mark.parametrize("release", RELEASES)
def test_a_backup_that_a_release_made_restores_over_a_newer_shop_and_is_migrated(release):
    with cloned_shop() as newer:
        newer.manage("restore", str(RECORDS / release / "backup.dump"), "--noinput")
        assert newer.manage("migrate", "--check", check=False).returncode == 0
        statuses = {status for [status] in sql(newer, "SELECT status FROM orders_order")}
        assert statuses >= {"pending", "paid", "packing", "shipped", "cancelled"}
        assert newer.audit() == []


@pytest.mark.direct_connection
def test_a_backup_moves_to_an_outside_server(shop, backup, tmp_path):
    """Which is older than the embedded one, with older tools, under `make test-compatibility`."""
    server = os.environ.get("TEST_DATABASE_URL") or shop.folder.database_url
    urls = {
        "DATABASE_URL": urlsplit(server)._replace(path="/moved").geturl(),
        "REDIS_URL": shop.folder.redis_url,
    }
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute("CREATE DATABASE moved")
        try:
            restored = manage(tmp_path, "restore", backup, "--noinput", **urls)
            assert restored.returncode == 0, restored.stderr
            assert manage(tmp_path, "audit", **urls).returncode == 0
        finally:
            connection.execute("DROP DATABASE moved WITH (FORCE)")


def test_a_proxy_that_makes_up_process_ids_is_no_pooler(shop, tmp_path):
    with proxy_with_own_process_ids(shop.folder, tmp_path) as url:
        finished = manage(tmp_path, "backup", tmp_path / "shop.dump", DATABASE_URL=url)
    assert finished.returncode == 0, finished.stderr
    assert (tmp_path / "shop.dump").read_bytes().startswith(b"PGDMP")


@pytest.mark.slow
@pytest.mark.parametrize("round_robin", [0, 1])
def test_a_backup_through_a_transaction_pooler_is_refused(shop, tmp_path, round_robin):
    with pgbouncer(shop.folder, round_robin=round_robin) as url:
        finished = manage(tmp_path, "backup", tmp_path / "shop.dump", DATABASE_URL=url)
    assert "not at a pooler" in refusal(finished)


def test_only_its_owner_can_read_a_backup(backup):
    assert backup.stat().st_mode & 0o077 == 0


def test_a_restore_asks_first(shop, till, backup, newer_order):
    assert "Nothing was restored" in refusal(manage(shop.folder.path, "restore", backup))
    assert till.status_of(newer_order) == "paid"


def test_a_shop_sells_on_after_a_restore_and_gives_no_number_out_twice(
    shop, till, backup, newer_order
):
    assert manage(shop.folder.path, "restore", backup, typed="yes\n").returncode == 0
    assert sql(shop, f"SELECT id FROM orders_order WHERE id = {newer_order}") == []
    assert till.buy(till.new_variant(1)) > newer_order


def test_a_backup_that_was_cut_short_changes_nothing(shop, till, backup, newer_order, tmp_path):
    (cut := tmp_path / "cut.dump").write_bytes(backup.read_bytes()[:-200])
    assert "pg_restore" in refusal(manage(shop.folder.path, "restore", cut, "--noinput"))
    assert till.status_of(newer_order) == "paid"


def test_a_restore_that_fails_halfway_changes_nothing(shop, till, tmp_path):
    # Its row loads only in the session that wrote it, so it fails after the tables are dropped.
    sql(
        shop,
        "CREATE TABLE unloadable (pid int CHECK (pid = pg_backend_pid()));"
        " INSERT INTO unloadable VALUES (pg_backend_pid())",
    )
    shop.manage("backup", str(file := tmp_path / "shop.dump"))
    sql(shop, "DROP TABLE unloadable")
    newer_order = till.buy(till.new_variant(1))
    assert "unloadable" in refusal(manage(shop.folder.path, "restore", file, "--noinput"))
    assert till.status_of(newer_order) == "paid"
