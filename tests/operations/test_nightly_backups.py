"""When a backup starts, what it deletes, and what the dashboard says of it."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from threading import Barrier
from types import SimpleNamespace

import pytest
import time_machine
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import CommandError
from django.db import connection
from django.utils import timezone

from invoices.after_restore import note_numbers
from operations.backups import last_proved_at, nightly, schedule, state, tools
from operations.backups.journals import JournalCopier, fetch_journals
from operations.backups.places import Folder
from operations.backups.schedule import claim_tonight
from operations.backups.stored import Stored, every_backup, find
from privacy import journal
from shop.settings.backups import _place
from shop.testing.factories import make_product, make_staff, make_variant
from shop.testing.racing import race
from shop.testing.shopping import place as place_order
from tests.support.drops import drop_of

NOON = datetime(2030, 5, 10, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def place(settings, tmp_path):
    settings.SHOP_BACKUPS = str(tmp_path / "place")
    return Folder(settings.SHOP_BACKUPS)


def hours_after_noon(hours):
    return time_machine.travel(NOON + timedelta(hours=hours))


def starts(hours):
    with hours_after_noon(hours):
        return claim_tonight()


@pytest.fixture
def since_noon():
    make_product()
    assert not starts(0)


def store(place, *, days_ago, address=None, database=None, proved=True, **proof):
    own = state.current_state()
    taken_at = (timezone.now() - timedelta(days=days_ago)).replace(microsecond=0)
    backup = Stored(place, address or own.address, taken_at, database or own.database)
    place.write(backup.name, b"")
    if proved:
        place.write(backup.proof_name, json.dumps(proof).encode())
    return backup


def test_a_new_shop_waits_for_the_night_and_a_failure_is_tried_again_later(since_noon):
    assert [starts(hours) for hours in (15.9, 16.1, 17, 19.2)] == [False, True, False, True]


def test_a_missed_night_is_caught_up_once(since_noon):
    assert starts(70)
    state.note(proved_at=NOON + timedelta(hours=70))
    assert [starts(hours) for hours in (80, 88.1)] == [False, True]


def test_an_empty_shop_makes_none():
    assert [starts(hours) for hours in (0, 17, 41)] == [False] * 3


def test_of_several_workers_that_find_it_due_one_starts_it(since_noon, monkeypatch):
    all_have_read = Barrier(4)
    monkeypatch.setattr(schedule, "_is_rush", lambda now: all_have_read.wait(20) < 0)
    with hours_after_noon(17):
        assert sorted(race([claim_tonight] * 4)) == [False, False, False, True]


def test_it_waits_for_a_drop_to_open(since_noon):
    drop_of(make_variant(), starts_at=NOON + timedelta(hours=16.3))
    assert [starts(hours) for hours in (16.1, 16.5, 17)] == [False, False, True]


def test_it_waits_for_a_rush_but_not_for_ever(since_noon, monkeypatch):
    monkeypatch.setattr(schedule, "_RUSH_ORDERS", 1)
    outcomes = []
    for hours in (17, 22, 23.1):
        with hours_after_noon(hours):
            place_order(make_variant())
            outcomes.append(claim_tonight())
    assert outcomes == [False, False, True]


def test_only_this_shops_expired_backups_are_deleted(place):
    store(place, days_ago=15), store(place, days_ago=20, proved=False)
    kept = {
        store(place, days_ago=13),
        store(place, days_ago=30, address="staging.example.com"),
        store(place, days_ago=30, database="0" * 8),
        tonights := store(place, days_ago=0),
    }
    nightly.delete_expired(tonights)
    assert set(every_backup(place)) == kept


def test_a_backup_that_lacks_a_change_is_not_proved_and_nothing_is_deleted(place, monkeypatch):
    old, product, dump = store(place, days_ago=30), make_product(), tools.dump

    def dump_of_another_moment(file, *options):
        type(product).objects.update(title="Changed")
        dump(file)

    monkeypatch.setattr(tools, "dump", dump_of_another_moment)
    with pytest.raises(CommandError, match="catalog_product differs"):
        nightly.back_up_and_prove()
    assert [each.is_proved for each in every_backup(place)] == [True, False]
    assert find("latest") == old
    assert last_proved_at() is None


def test_what_was_stored_is_what_is_proved(monkeypatch):
    monkeypatch.setattr(Folder, "get", lambda self, name, into: into.write(b"PGDMP"))
    with pytest.raises(CommandError, match="is damaged"):
        nightly.back_up_and_prove()


def test_a_second_backup_is_refused_and_is_no_failure():
    with tools.sole_backup_or_restore(pytest.fail), pytest.raises(nightly.AlreadyRunning):
        nightly.back_up_and_prove()
    assert state.current_state().failure == ""


def dashboard(client, user=None):
    cache.clear()
    client.force_login(user or make_staff())
    return client.get("/admin/").text


def test_a_disk_that_is_nearly_full_is_left_alone_and_the_owner_is_told(place, client, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=500 * 2**20))
    with pytest.raises(CommandError, match="too full"):
        nightly.back_up_and_prove()
    assert every_backup(place) == []
    assert "The last backup failed: The disk of" in dashboard(client)
    assert "backup" not in dashboard(client, make_staff(["orders.view_order"]))


@pytest.mark.parametrize(("hours", "warns"), [(35, False), (37, True)])
def test_the_dashboard_says_when_it_was_proved(client, hours, warns):
    state.current_state()
    state.note(proved_at=timezone.now() - timedelta(hours=hours), is_on_same_disk=True)
    page = dashboard(client)
    assert "was proved by restoring it" in page
    assert "same disk" in page
    assert ("over a day and a half" in page) == warns


def test_latest_does_not_guess_between_shops(place):
    live = store(place, days_ago=2, address="shop.example.com")
    store(place, days_ago=1, address="staging.example.com")
    with pytest.raises(CommandError, match=r"shop\.example\.com/latest or staging"):
        find("latest")
    assert find("shop.example.com/latest") == find(live.name) == live


def test_latest_is_never_another_shops_although_this_one_has_none(place, settings):
    settings.SHOP_URL = "https://shop.example.com"
    store(place, days_ago=2, proved=False)
    staging = store(place, days_ago=1, address="staging.example.com")
    with pytest.raises(CommandError, match=r"Ask for staging\.example\.com/latest"):
        find("latest")
    assert find("staging.example.com/latest") == staging


@pytest.mark.parametrize(
    ("database", "last_ids"),
    [("0" * 8, [0, 1]), (None, [70, 9]), (None, [80, 8])],
    ids=["a new host that was started empty", "a disk that was rolled back", "before any sale"],
)
def test_latest_does_not_take_a_newer_backup_of_an_older_shop(place, database, last_ids):
    full = store(place, days_ago=2, last_ids=[80, 9])
    behind = store(place, days_ago=1, database=database, last_ids=last_ids)
    with pytest.raises(CommandError, match=f"{behind.name}.*{full.name}"):
        find("latest")
    restored = store(place, days_ago=0, database="1" * 8, last_ids=[100_080, 100_009])
    assert find("latest") == restored


def test_backups_that_no_night_proves_do_not_pile_up(place, monkeypatch):
    store(place, days_ago=15, proved=False)
    kept = [store(place, days_ago=30), store(place, days_ago=13, proved=False)]
    monkeypatch.setattr(Folder, "get", lambda self, name, into: into.write(b"PGDMP"))
    with pytest.raises(CommandError, match="is damaged"):
        nightly.back_up_and_prove()
    assert every_backup(place)[:-1] == kept


def test_an_older_copy_of_the_data_folder_takes_back_no_journal(place, settings, tmp_path):
    """Such as a disk that was rolled back, or the old host of a folder that was moved."""

    def work_on(folder, erased, invoice):
        settings.SHOP_DATA_DIR = tmp_path / folder
        journal.append({timezone.now(): [erased]})
        note_numbers({"invoice": invoice})
        JournalCopier(place).copy(with_database=True)

    work_on("live", "first", 1)
    shutil.copytree(tmp_path / "live", tmp_path / "older")
    product = make_product()
    work_on("live", "second", 9)
    with connection.cursor() as cursor:
        cursor.execute("SELECT setval('catalog_product_id_seq', %s, false)", [product.pk + 1])
    work_on("older", "third", 2)

    [host] = fetch_journals(place, [state.current_state().address])
    assert sorted(host.entries[journal.ERASURES].values()) == [["first"], ["second"], ["third"]]
    assert host.numbers["invoices"] == {"invoice": 9}
    assert host.numbers["sequences"]["catalog_product_id_seq"] == product.pk


def test_a_host_with_an_empty_data_folder_overwrites_no_journal(place, settings, tmp_path):
    for host in ["first", "second"]:
        settings.SHOP_DATA_DIR = tmp_path / host
        journal.append({timezone.now(): [host]})
        JournalCopier(place).copy(with_database=True)
    hosts = fetch_journals(place, [state.current_state().address])
    marks = [marks for host in hosts for marks in host.entries[journal.ERASURES].values()]
    assert sorted(marks) == [["first"], ["second"]]


@pytest.mark.parametrize("given", ["backups", "s3://photos/backups", "s3://", "{uploads}/backups"])
def test_a_place_that_is_unclear_or_may_be_served_is_refused(given, settings, monkeypatch):
    monkeypatch.setenv("SHOP_S3_BUCKET", "photos")
    with pytest.raises(ImproperlyConfigured, match="SHOP_BACKUPS"):
        _place(given.format(uploads=settings.SHOP_DATA_DIR / "uploads"))
