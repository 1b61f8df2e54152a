"""A night's backup is made by the worker, and restored on a host that has nothing else."""

import json
import shutil
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from benchmarks.support import sql
from operations.runtime import programs
from operations.runtime.folders import DataFolder
from operations.runtime.scratch import ScratchShop
from tests.processes.support import manage, refusal
from tests.processes.test_restoring_erasures import run
from tests.support.migrated import cloned_shop
from tests.support.racing import wait_until

KEY, PHOTO = "the-key-of-the-first-host", f"{'a' * 32}-10x10.jpg"
SELL = """
from catalog.models import Variant
from tests.privacy.people import *
from tests.support.invoices import papers
from shop.testing.shopping import ship
variant = Variant.objects.first() or make_variant(stock=10)
order = place(variant, customer=account("{}@example.com"))
pay(order)
ship(order)
print(order.pk, papers()[-1].number)
"""
SUBSCRIBE = """
from audience.models import Contact
from django.utils import timezone
Contact.objects.create(email="reader@example.com", consented_at=timezone.now())
"""
LEAVE = """
from audience.unsubscribing import unsubscribe
from privacy.erasing import erase_by_email
unsubscribe(email="reader@example.com")
assert erase_by_email(email="early@example.com", actor="clerk")
"""
SETTINGS = {"SHOP_INVOICES": "on", "SHOP_RATE_LIMITS": "off", "SECRET_KEY": KEY}


def state(shop, column):
    return sql(shop, f"SELECT {column} FROM operations_backupstate")[0][0]


@contextmanager
def started(path, **settings):
    shop = ScratchShop(DataFolder(path), durable=False, settings=settings)
    try:
        shop.start_postgres()
        shop.start_valkey()
        yield shop
    finally:
        for name in list(shop.processes):
            shop.stop(name)


@pytest.fixture(scope="module")
def first_host(tmp_path_factory):
    """A shop that has its night's backup, and the place of it."""
    place = tmp_path_factory.mktemp("place")
    with cloned_shop(SHOP_BACKUPS=str(place), **SETTINGS) as shop:
        run(shop, SELL.format("early") + SUBSCRIBE)
        (shop.folder.path / "uploads").mkdir()
        (shop.folder.path / "uploads" / PHOTO).write_bytes(b"a photo")
        run(
            shop,
            "from datetime import timedelta\n"
            "from operations.backups.state import current_state, note\n"
            "from operations.tasks import back_up\n"
            "note(began_at=current_state().began_at - timedelta(days=2))\n"
            "back_up()",
        )
        assert state(shop, "failure") == ""
        yield shop, place


def test_the_workers_backup_is_proved_and_private_and_leaves_nothing_behind(first_host):
    shop, place = first_host
    assert state(shop, "proved_at")
    [proof] = place.glob("*/*Z-*.json")
    assert json.loads(proof.read_text())["last_ids"] == [1, 1]
    assert shop.manage("backup", "--list").stdout.endswith(".backup  proved\n")
    assert {path.stat().st_mode & 0o077 for path in place.rglob("*")} == {0}
    assert not (shop.folder.path / "backup-work").exists()


def test_a_new_host_brings_back_nobody_and_no_number(first_host, tmp_path):
    shop, place = first_host
    shop.start("worker", programs.worker())
    [folder] = place.glob("*/journals/*")
    lost_order, lost_invoice = run(shop, SELL.format("late")).split()
    wait_until(lambda: '"invoice": 2' in (folder / "numbers.json").read_text(), seconds=90)
    run(shop, LEAVE)
    shop.stop("worker")  # At once, so only its last copy can have all that happened.
    assert '"orders_order_id_seq": 2' in (folder / "numbers.json").read_text()

    said = refusal(manage(tmp_path, "restore", "latest", "--noinput", SHOP_BACKUPS=str(place)))
    assert "needs a SECRET_KEY" in said
    assert not (tmp_path / "uploads").exists()

    settings = {"SHOP_BACKUPS": str(place), **SETTINGS}
    restored = manage(tmp_path, "restore", "latest", typed="yes\n", **settings)
    assert restored.returncode == 0, restored.stderr
    assert f"lacks {lost_invoice} to INV-010002" in restored.stdout
    assert (tmp_path / "uploads" / PHOTO).read_bytes() == b"a photo"
    with started(tmp_path, **settings) as new:
        assert sql(new, "SELECT id FROM accounts_user WHERE email = 'early@example.com'") == []
        assert sql(new, "SELECT email FROM audience_contact WHERE unsubscribed_at IS NULL") == []
        assert state(new, "proved_at") is None
        order, invoice = run(new, SELL.format("next")).split()
        assert int(order) > int(lost_order)
        # The lost host may have given out INV-000003 before its next copy.
        assert (lost_invoice, invoice) == ("INV-000002", "INV-010003")
        assert new.audit() == []


@pytest.mark.slow
def test_a_downloaded_backup_finds_its_journals_on_a_host_that_has_no_address_yet(
    first_host, tmp_path
):
    place = shutil.copytree(first_host[1], tmp_path / "place")
    [numbers] = place.glob("*/journals/*/numbers.json")
    numbers.write_text(json.dumps({**json.loads(numbers.read_text()), "invoices": {"invoice": 7}}))
    file = shutil.copy(next(place.glob("*/*.backup")), tmp_path)

    settings = {"SHOP_BACKUPS": str(place), **SETTINGS}
    restored = manage(tmp_path / "new", "restore", file, "--noinput", **settings)

    assert restored.returncode == 0, restored.stderr
    assert "lacks INV-000002 to INV-010007" in restored.stdout


def test_a_stored_backup_that_was_damaged_is_refused(first_host, tmp_path):
    shop, place = first_host
    [backup] = shutil.copytree(place, tmp_path / "copy").glob("*/*.backup")
    backup.write_bytes(backup.read_bytes()[:-1])
    assert "is damaged" in refusal(shop.manage("restore", str(backup), "--noinput", check=False))


@pytest.mark.slow
def test_the_next_run_clears_up_after_a_killed_one_with_a_role_that_may_do_little(
    first_host, tmp_path
):
    shop, _ = first_host
    sql(
        shop,
        "CREATE ROLE reader LOGIN IN ROLE pg_read_all_data, pg_write_all_data;"
        " ALTER ROLE reader SET idle_in_transaction_session_timeout = '100ms';"
        " ALTER ROLE reader SET idle_session_timeout = '2s'",
    )
    url = shop.folder.database_url.replace("rushcart@", "reader@")
    env = {**shop.env, "SHOP_BACKUPS": str(tmp_path), "DATABASE_URL": url}
    command = shop.program("backup").command_line()
    pid_file = shop.folder.path / "backup-work" / "postgres" / "postmaster.pid"
    with subprocess.Popen(command, env=env) as killed:
        wait_until(lambda: pid_file.exists() and pid_file.stat().st_size, seconds=120)
        scratch = psutil.Process(int(pid_file.read_text().split()[0]))
        killed.kill()
    [unproved] = tmp_path.glob("*/*.backup")
    unproved.with_suffix(".backup.part").touch()

    finished = subprocess.run(command, env=env, capture_output=True, text=True)

    assert finished.returncode == 0, finished.stderr
    assert not scratch.is_running() or scratch.status() == psutil.STATUS_ZOMBIE
    assert not (shop.folder.path / "backup-work").exists()
    assert sorted(path.suffix for path in tmp_path.glob("*/*Z-*")) == [".backup", ".json"]
