"""Replaces the shop with a backup, and takes back no erasure, unsubscribe or number."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import ProgrammingError, connection

from core.errors import ShopError
from invoices.after_restore import note_stored_numbers, skip_lost_numbers
from operations.backups import journals, keys, state, tools
from operations.backups.archives import dump_in, restore_uploads
from operations.backups.disk import work_folder
from operations.backups.journals import HostJournals
from operations.backups.places import configured_place
from operations.backups.stored import Stored
from operations.models import BackupState
from operations.runtime import embedded
from operations.runtime.folders import DataFolder
from operations.runtime.supervision import sole_use_of
from privacy.after_restore import complete_journal, repeat_lost_erasures


def restore(
    backup: Stored | Path,
    *,
    without_key: bool = False,
    warn: Callable[[str], object] = print,
    confirm: Callable[[], object] = lambda: None,
) -> list[str]:
    """Returns what the backup has as open for people who have been erased since.

    `confirm` is called when all is checked and nothing is changed yet, and may raise.
    """
    with _services_running(), ExitStack() as stack:
        tools.require_direct_connection()
        stack.enter_context(tools.sole_backup_or_restore(lambda: warn("Waiting for a backup.")))
        work = stack.enter_context(work_folder())
        file = backup if isinstance(backup, Path) else _fetch(backup, work, warn)
        with dump_in(file, work) as dump:
            if not re.search(r"TABLE DATA \S+ inventory_stock ", tools.unpack("--list", str(dump))):
                raise CommandError(f"{backup} is not a backup of a Rushcart shop.")
            dumped = _state_in(dump)
            hosts = _journals_for(backup, dumped.get("address", ""))
            _check_keys(
                backup, dumped.get("key_mark", ""), hosts, without_key=without_key, warn=warn
            )
            tools.unpack_in_full(dump, script := work / "restore.sql")
        confirm()
        restore_uploads(file)
        _keep_journals(hosts)
        used_ids = journals.ids_to_skip(hosts)
        with _keeping_backup_state():
            tools.replace_everything(script)
            journals.skip_ids(used_ids)
            call_command("migrate", verbosity=0)
        return _repeat_what_was_lost(warn, was_database_lost=bool(used_ids))


@contextmanager
def _services_running() -> Iterator[None]:
    """On a new host, the shop need not be started empty first."""
    folder = DataFolder(settings.SHOP_DATA_DIR)
    with ExitStack() as stack:
        if settings.SHOP_EMBEDDED_POSTGRES and not embedded.postgres_answers(folder):
            stack.enter_context(sole_use_of(folder))
            postgres = embedded.postgres(folder)
            stack.enter_context(embedded.running(postgres, folder, embedded.postgres_answers))
            if settings.SHOP_EMBEDDED_VALKEY and not embedded.valkey_answers(folder):
                valkey = embedded.valkey(folder)
                stack.enter_context(embedded.running(valkey, folder, embedded.valkey_answers))
            stack.callback(connection.close)
        yield


def _fetch(backup: Stored, work: Path, warn: Callable[[str], object]) -> Path:
    proof = backup.proof()
    about = f"Orders in it: {proof['orders']:,}." if "orders" in proof else "It was never proved."
    warn(f"{backup.name} was taken on {backup.taken_at:%d %B %Y at %H:%M} UTC. {about}")
    return backup.fetch(work, digest=proof.get("sha256"))


def _state_in(dump: Path) -> dict[str, str]:
    """The row of `BackupState`, which older backups lack."""
    table = f"--table={BackupState._meta.db_table}"
    script = tools.unpack("--data-only", table, "--file=-", str(dump))
    if not (copy := re.search(r"^COPY \S+ \((.*)\) FROM stdin;\n(.*\t.*)", script, re.MULTILINE)):
        return {}
    return dict(zip(copy[1].split(", "), copy[2].split("\t"), strict=True))


def _journals_for(backup: Stored | Path, address_then: str) -> list[HostJournals]:
    """The shop may have no address yet, or another, and the file may have been downloaded."""
    addresses, places = {address_then, state.given_address()} - {""}, {}
    if state.is_enabled():
        places[settings.SHOP_BACKUPS] = configured_place()
    if isinstance(backup, Stored):
        places[backup.place.location] = backup.place
        addresses.add(backup.address)
    try:
        return [
            host for each in places.values() for host in journals.fetch_journals(each, addresses)
        ]
    except CommandError as error:
        raise CommandError(
            f"{error} To do without its journals, restore a file with SHOP_BACKUPS=off."
        ) from None


def _check_keys(
    backup: Stored | Path,
    mark: str,
    hosts: list[HostJournals],
    *,
    without_key: bool,
    warn: Callable[[str], object],
) -> None:
    marks = [mark] if mark else []
    if isinstance(backup, Stored):  # The key may have been changed since.
        later = [host for host in hosts if host.has_entries_since(backup.taken_at)]
        marks += [host.numbers["key"] for host in later if "key" in host.numbers]
    if keys.has_keys(marks):
        return
    problem = f"This backup needs a SECRET_KEY that this shop lacks. {keys.WITHOUT_THE_KEY}"
    if isinstance(backup, Stored) and not without_key:
        raise CommandError(
            f"{problem} Put the old key in SECRET_KEY or SECRET_KEY_FALLBACKS, or pass "
            "--without-key. A generated key is the file secret_key in the old data folder."
        )
    warn(problem)


def _keep_journals(hosts: list[HostJournals]) -> None:
    try:
        journals.add_to_own_journals(hosts)
        complete_journal()
        note_stored_numbers()
    except OSError as error:
        raise CommandError(
            f"Cannot note the erasures in {error.filename}: {error.strerror}."
        ) from None


@contextmanager
def _keeping_backup_state() -> Iterator[None]:
    """The backups that were made since this one are still there."""
    before = None
    with suppress(ProgrammingError):  # The database is empty.
        before = BackupState.objects.first()
    yield
    if before:
        before.save()
    state.current_state()


def _repeat_what_was_lost(warn: Callable[[str], object], *, was_database_lost: bool) -> list[str]:
    unseen = journals.UNSEEN_PAPERS if was_database_lost else 0
    margin = (
        f" The last {unseen:,} are a margin for the lost host's last seconds." if unseen else ""
    )
    for first, last in skip_lost_numbers(unseen=unseen):
        warn(f"The backup lacks {first} to {last}. These numbers will not be used again.{margin}")
    cache.delete_pattern("*")  # type: ignore[attr-defined]
    try:
        return repeat_lost_erasures()
    except ShopError as refusal:
        raise CommandError(
            f"It is restored, but erased people may be back. Restore it again: {refusal.detail}"
        ) from None
