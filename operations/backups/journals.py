"""What a restore must not take back, kept beside the backups and seconds behind the shop.

Each host writes only to its own folder, `ADDRESS/journals/DATABASE-HOST/`, so none can overwrite
what another knew. A restore reads them all. A data folder that was copied or rolled back has the
same HOST, so whatever is stored there is taken in before it is replaced.
"""

import fcntl
import json
import logging
import secrets
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from threading import Event
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import Error, connection
from django.db.models import Count, Max

from audience.models import Contact
from invoices.after_restore import note_numbers, note_stored_numbers, noted_numbers
from operations.backups import state
from operations.backups.disk import clear_up_after_killed_run
from operations.backups.keys import key_mark
from operations.backups.places import Place, configured_place
from privacy import journal
from privacy.after_restore import complete_journal
from privacy.models import Erasure

logger = logging.getLogger(__name__)

_JOURNALS, _NUMBERS = (journal.ERASURES, journal.UNSUBSCRIBES), "numbers.json"
_FILES_SECONDS, _DATABASE_SECONDS = 2, 60
# More ids than a shop can use between two looks at its database.
UNSEEN_IDS = 100_000
# More papers than it can number between two copies.
UNSEEN_PAPERS = 10_000
_SEQUENCES = """
    SELECT sequencename, coalesce(last_value, 0) FROM pg_sequences
    WHERE schemaname = 'public' AND data_type = 'bigint'::regtype"""
_SKIP_TO = """
    SELECT setval(format('public.%%I', sequencename), %(last)s) FROM pg_sequences
    WHERE schemaname = 'public' AND sequencename = %(name)s
        AND coalesce(last_value, 0) < %(last)s AND max_value > %(last)s"""


class JournalCopier:
    """Copies what has changed since its last call."""

    def __init__(self, place: Place) -> None:
        self._place, self._folder, self._database = place, "", ""
        self._sequences: dict[str, int] = {}
        self._seen: dict[str, object] = {}

    def copy(self, *, with_database: bool) -> None:
        if with_database:
            self._read_database()
        if not self._folder:
            return
        # The worker and a backup's own process must not overtake each other with an older copy.
        with Path(settings.SHOP_DATA_DIR, "journals.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._copy_files()

    def _copy_files(self) -> None:
        numbers = {
            "database": self._database,
            "key": key_mark(),
            "sequences": self._sequences,
            "invoices": noted_numbers(),
        }
        if self._seen.get(name := f"{self._folder}/{_NUMBERS}") != numbers:
            self._place.write(name, json.dumps(self._with_stored_numbers(numbers)).encode())
            self._seen[name] = numbers
        for each in _JOURNALS:
            path, name = Path(settings.SHOP_DATA_DIR, each), f"{self._folder}/{each}"
            if path.exists() and self._seen.get(name) != path.stat().st_size:
                if not path.read_bytes().startswith(stored := self._stored(each)):
                    _add_entries(each, journal.parse(stored.decode().splitlines()))
                self._place.write(name, content := path.read_bytes())
                self._seen[name] = len(content)

    def _with_stored_numbers(self, numbers: dict[str, Any]) -> dict[str, Any]:
        stored = {}
        with suppress(ValueError):  # There are none yet.
            stored = json.loads(self._stored(_NUMBERS))
        invoices = stored.get("invoices", {})
        if any(last > numbers["invoices"].get(kind, 0) for kind, last in invoices.items()):
            note_numbers(invoices)
        reached = stored.get("sequences", {})
        highest = {name: max(last, reached.get(name, 0)) for name, last in self._sequences.items()}
        return numbers | {"sequences": highest, "invoices": noted_numbers()}

    def _stored(self, name: str) -> bytes:
        is_there = name in self._place.listing(self._folder)[1]
        return self._place.read(f"{self._folder}/{name}") if is_there else b""

    def _read_database(self) -> None:
        """It also knows what hosts without a worker did."""
        current = state.current_state()
        self._database, self._sequences = current.database, issued_ids()
        self._folder = f"{current.address}/journals/{current.database}-{_this_host()}"
        people = (
            Erasure.objects.count(),
            Contact.objects.aggregate(Count("unsubscribed_at"), Max("unsubscribed_at")),
        )
        if self._seen.get("people") != people:
            complete_journal()
            self._seen["people"] = people
        note_stored_numbers()


def _this_host() -> str:
    """Random, since the host that replaces this one may have its name and an empty data folder."""
    path = Path(settings.SHOP_DATA_DIR, "host_id")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with path.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        if not (name := file.read().strip()):
            file.write(name := secrets.token_hex(4))
    return name


def keep_copying(ending: Event) -> None:
    """A thread of every worker, since a task would reach only one host. It ends with a copy."""
    copier, look_at, failure, is_last = None, time.monotonic() + _FILES_SECONDS, "", False
    while not is_last:
        is_last = ending.wait(_DATABASE_SECONDS if failure else _FILES_SECONDS)
        if with_database := is_last or time.monotonic() >= look_at:
            look_at = time.monotonic() + _DATABASE_SECONDS
        try:
            copier = copier or JournalCopier(configured_place())
            copier.copy(with_database=with_database)
            failure = ""
        except Error:
            continue  # The files are copied on while the database is down.
        except Exception as error:  # Nothing may end this thread.
            failure = str(error)[:500] or repr(error)
            logger.error("The journals could not be copied: %s", failure)
        finally:
            connection.close()
        if with_database or failure:
            _tidy_and_report(failure)


def _tidy_and_report(failure: str) -> None:
    with suppress(OSError):
        clear_up_after_killed_run()
    with suppress(Error):
        if state.current_state().journal_failure != failure:
            state.note(journal_failure=failure)
    connection.close()


def issued_ids() -> dict[str, int]:
    with connection.cursor() as cursor:
        cursor.execute(_SEQUENCES)
        return dict(cursor.fetchall())


@dataclass
class HostJournals:
    numbers: dict[str, Any] = field(default_factory=dict)
    entries: dict[str, journal.Entries] = field(default_factory=dict)

    def has_entries_since(self, moment: datetime) -> bool:
        return any(at > moment for entries in self.entries.values() for at in entries)


def fetch_journals(place: Place, addresses: Iterable[str]) -> list[HostJournals]:
    found = []
    for address in addresses:
        for host in place.listing(f"{address}/journals")[0]:
            folder, journals = f"{address}/journals/{host}", HostJournals()
            names = place.listing(folder)[1]
            try:
                if _NUMBERS in names:
                    journals.numbers = dict(json.loads(place.read(f"{folder}/{_NUMBERS}")))
                for name in set(_JOURNALS).intersection(names):
                    lines = place.read(f"{folder}/{name}").decode().splitlines()
                    journals.entries[name] = journal.parse(lines)
            except (ValueError, TypeError, KeyError):
                raise CommandError(f"The journals in {place}/{folder} are damaged.") from None
            found.append(journals)
    return found


def add_to_own_journals(hosts: Iterable[HostJournals]) -> None:
    for host in hosts:
        for name, entries in host.entries.items():
            _add_entries(name, entries)
        if invoices := host.numbers.get("invoices"):
            note_numbers(invoices)


def _add_entries(name: str, entries: journal.Entries) -> None:
    known = journal.read(name)
    new = {at: sorted(set(marks) - set(known.get(at, []))) for at, marks in entries.items()}
    journal.append({at: marks for at, marks in new.items() if marks}, name)


def ids_to_skip(hosts: Iterable[HostJournals]) -> dict[str, int]:
    """Before a restore. A database that is still here knows its own, so they need no margin."""
    own, database = issued_ids(), state.this_database()
    highest: dict[str, int] = defaultdict(int)
    for host in hosts:
        sequences = host.numbers.get("sequences", {})
        is_here = host.numbers.get("database") == database
        if not (is_here and all(own.get(name, 0) >= last for name, last in sequences.items())):
            for name, last in sequences.items():
                highest[name] = max(highest[name], last + UNSEEN_IDS)
    return highest


def skip_ids(highest: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for name, last in highest.items():
            cursor.execute(_SKIP_TO, {"name": name, "last": last})
