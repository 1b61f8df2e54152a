"""One night's job: dump, store, fetch, prove, and only then delete the old."""

import json
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from django.conf import settings
from django.core.management.base import CommandError
from django.db import Error
from django.utils import timezone

from operations.backups import state, tools
from operations.backups.archives import count_uploads, with_uploads
from operations.backups.disk import require_room, work_folder
from operations.backups.journals import JournalCopier, issued_ids
from operations.backups.keys import key_mark
from operations.backups.places import configured_place
from operations.backups.proving import Contents, contents, prove
from operations.backups.schedule import last_night
from operations.backups.stored import Stored, backups_of, digest_of


class AlreadyRunning(CommandError):
    pass


def back_up_and_prove() -> tuple[Stored, dict[str, Any]]:
    """Returns the backup, and what its proof found. The dashboard is told of a failure."""
    place, current = configured_place(), state.current_state()
    try:
        tools.require_direct_connection()
        with tools.sole_backup_or_restore(if_busy=_refuse), work_folder() as work:
            state.note(tried_at=timezone.now(), key_mark=key_mark())
            backup = Stored.taken_now(place, current.address, current.database)
            return backup, _run(backup, work)
    except AlreadyRunning:
        raise
    except Exception as error:
        with suppress(Error):
            state.note(failure=" ".join(str(error).split())[:500] or repr(error))
        if isinstance(error, OSError):
            raise CommandError(f"The backup failed: {error}") from error
        raise


def _refuse() -> NoReturn:
    raise AlreadyRunning("A backup or a restore is running already.")


def _run(backup: Stored, work: Path) -> dict[str, Any]:
    place = backup.place
    for ending in ["backup", "json"]:
        place.discard_parts(backup.address, f"-{backup.database}.{ending}")
    ids = issued_ids()
    draft, expected, database_size = _snapshot(work)
    size, digest, uploads = draft.stat().st_size, digest_of(draft), count_uploads(draft)
    place.require_fit_for(backup.address, size)
    with draft.open("rb") as content:
        place.put(backup.name, content)
    draft.unlink()
    _delete_failed_tries(backup)
    JournalCopier(place).copy(with_database=True)

    # The fetched file, its dump, the script, and the scratch database.
    require_room(work, size + 2 * database_size)
    differences = prove(backup.fetch(work, digest=digest), expected, work)
    proof = {
        "proved_at": timezone.now().isoformat(),
        "sha256": digest,
        "bytes": size,
        "orders": expected["orders_order"][0],
        "last_ids": [ids["orders_order_id_seq"], ids["catalog_product_id_seq"]],
        "rows": sum(rows for rows, _ in expected.values()),
        "uploads": uploads,
        "audit_differences": differences,
    }
    place.write(backup.proof_name, json.dumps(proof, indent=2).encode())
    state.note(
        proved_at=timezone.now(),
        failure="",
        waiting_since=None,
        place=str(place),
        is_on_same_disk=settings.SHOP_EMBEDDED_POSTGRES
        and place.shares_disk_with(settings.SHOP_DATA_DIR),
    )
    delete_expired(backup)
    return proof


def _snapshot(work: Path) -> tuple[Path, Contents, int]:
    """The dump and the checksums read one snapshot, so sales meanwhile cannot set them apart."""
    with tools.patient_connection() as session:
        [(size,)] = session.execute("SELECT pg_database_size(current_database())")
        require_room(work, size)
        session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        [(snapshot,)] = session.execute("SELECT pg_export_snapshot()")
        tools.dump(dump := work / "database.dump", f"--snapshot={snapshot}")
        expected = contents(session)
    if (draft := with_uploads(dump, partial(require_room, work))) != dump:
        dump.unlink()
    return draft, expected, size


def _delete_failed_tries(backup: Stored) -> None:
    """Tonight's and the expired, or a proof that keeps failing would fill the disk."""
    for each in _earlier(backup):
        if not each.is_proved and not _kept_since(backup) <= each.taken_at < last_night():
            each.delete()


def delete_expired(proved: Stored) -> None:
    for each in _earlier(proved):
        if each.taken_at < _kept_since(proved):
            each.delete()


def _kept_since(newest: Stored) -> datetime:
    # An hour less, so that the minute at which a night's backup began does not decide.
    return newest.taken_at - timedelta(days=settings.SHOP_BACKUP_DAYS, hours=-1)


def _earlier(backup: Stored) -> list[Stored]:
    """A copy may have the same address, or be a clone of the server, but hardly both."""
    here = backups_of(backup.place, backup.address)
    ours = (each for each in here if each.database == backup.database)
    return [each for each in ours if each.taken_at < backup.taken_at]
