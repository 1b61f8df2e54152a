"""The backup of a shop that has uploads: a ZIP of the dump and those files."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage
from django.core.management.base import CommandError

from core.errors import Unavailable
from core.uploads.pictures import FILE_NAME, PATH, Picture
from core.uploads.storing import claim_picture, store_file

_DUMP, _UPLOADS = "database.dump", "uploads/"


def with_uploads(dump: Path, before_adding: Callable[[int], object] = lambda size: None) -> Path:
    """The dump itself if there are none.

    A file is stored before a row names it, never changes, and outlives the row by days. So those
    that are there after the dump are all that the dump needs.
    """
    if not (names := _upload_names()):
        return dump
    (draft := dump.with_suffix(".zip")).touch(mode=0o600)
    with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
        before_adding(dump.stat().st_size)
        archive.write(dump, _DUMP)
        for name in names:
            if (content := _read_upload(name)) is not None:
                before_adding(len(content))
                archive.writestr(_UPLOADS + name, content)
    return draft


def _upload_names() -> list[str]:
    with _reading_uploads():
        return sorted(filter(FILE_NAME.fullmatch, default_storage.listdir("")[1]))
    return []


def _read_upload(name: str) -> bytes | None:
    with _reading_uploads(), default_storage.open(name) as file:
        return bytes(file.read())
    return None


@contextmanager
def _reading_uploads() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        pass  # There is no folder yet, or an unused photo was deleted meanwhile.
    except Exception as error:  # Each kind of storage has errors of its own.
        raise CommandError(f"Cannot read the uploads, so nothing was saved: {error}") from None


@contextmanager
def dump_in(backup: Path, work: Path | None = None) -> Iterator[Path]:
    if not _is_archive(backup):
        yield backup
        return
    with TemporaryDirectory(dir=work) as folder:
        try:
            with zipfile.ZipFile(backup) as archive:
                if archive.testzip():
                    raise zipfile.BadZipFile
                dump = archive.extract(_DUMP, folder)
        except zipfile.BadZipFile:
            raise CommandError(f"{backup} is damaged or incomplete.") from None
        except KeyError:
            raise CommandError(f"{backup} is not a backup of a Rushcart shop.") from None
        except OSError as error:
            raise CommandError(f"Cannot unpack {backup}: {error.strerror}.") from None
        yield Path(dump)


def count_uploads(backup: Path) -> int:
    if not _is_archive(backup):
        return 0
    with zipfile.ZipFile(backup) as archive:
        return sum(name.startswith(_UPLOADS) for name in archive.namelist())


def restore_uploads(backup: Path) -> None:
    """Adds them to the shop's storage, which may be a bucket. No upload is removed."""
    if not _is_archive(backup):
        return
    with zipfile.ZipFile(backup) as archive:
        for member in archive.namelist():
            if FILE_NAME.fullmatch(name := member.removeprefix(_UPLOADS)):
                try:
                    if picture := Picture.at(PATH + name):
                        claim_picture(picture)
                    store_file(name, archive.read(member))
                except Unavailable as error:
                    raise CommandError(f"Cannot store the uploads: {error.__cause__}") from None


def _is_archive(backup: Path) -> bool:
    """By its beginning, which one that was cut short still has."""
    try:
        with backup.open("rb") as file:
            return file.read(2) == b"PK"
    except OSError:
        return False  # pg_restore says what is wrong.
