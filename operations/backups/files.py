"""A backup to a file that the operator names."""

import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.management.base import CommandError
from django.db import InternalError, ProgrammingError

from operations.backups import state, tools
from operations.backups.archives import with_uploads
from operations.backups.keys import key_mark


def back_up(file: Path) -> None:
    """An earlier backup of the same name is replaced only by a complete one."""
    tools.require_direct_connection()
    with suppress(ProgrammingError, InternalError):  # Not yet migrated, or a read-only standby.
        state.current_state()
        state.note(key_mark=key_mark())
    try:
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            tools.dump(draft := Path(folder, "backup"))
            with_uploads(draft).replace(file)
    except OSError as error:
        raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
