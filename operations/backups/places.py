"""The folder or bucket that holds backups. A file appears there whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management.base import CommandError

from operations.backups.disk import require_room

_PART = ".part"


class Place:
    def __init__(self, location: str) -> None:
        self.location = location

    def __str__(self) -> str:
        return self.location

    def listing(self, folder: str = "") -> tuple[list[str], list[str]]:
        """Its folders and its files."""
        raise NotImplementedError

    def put(self, name: str, content: IO[bytes]) -> None:
        raise NotImplementedError

    def get(self, name: str, into: IO[bytes]) -> None:
        raise NotImplementedError

    def delete(self, name: str) -> None:
        raise NotImplementedError

    def discard_parts(self, folder: str, ending: str) -> None:
        """What a killed run had stored of files whose names end so."""
        raise NotImplementedError

    def require_fit_for(self, folder: str, size: int) -> None:
        raise NotImplementedError

    def shares_disk_with(self, path: Path) -> bool:
        return False

    def read(self, name: str) -> bytes:
        self.get(name, content := BytesIO())
        return content.getvalue()

    def write(self, name: str, content: bytes) -> None:
        self.put(name, BytesIO(content))

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except CommandError:
            raise
        except Exception as error:  # A bucket's client has many errors of its own.
            raise CommandError(f"Cannot use {self}: {' '.join(str(error).split())}") from error


class Folder(Place):
    def listing(self, folder: str = "") -> tuple[list[str], list[str]]:
        with self._using(), suppress(FileNotFoundError):
            found = sorted(Path(self.location, folder).iterdir())
            return [f.name for f in found if f.is_dir()], [f.name for f in found if f.is_file()]
        return [], []

    def put(self, name: str, content: IO[bytes]) -> None:
        path = Path(self.location, name)
        part = path.with_name(path.name + _PART)
        with self._using():
            _make_private(path.parent)
            try:
                part.touch(mode=0o600)
                with part.open("wb") as file:
                    shutil.copyfileobj(content, file)
                    file.flush()
                    os.fsync(file.fileno())
                part.replace(path)
            finally:
                part.unlink(missing_ok=True)
            _flush(path.parent)

    def get(self, name: str, into: IO[bytes]) -> None:
        with self._using(), Path(self.location, name).open("rb") as file:
            shutil.copyfileobj(file, into)

    def delete(self, name: str) -> None:
        with self._using():
            Path(self.location, name).unlink(missing_ok=True)

    def discard_parts(self, folder: str, ending: str) -> None:
        for name in self.listing(folder)[1]:
            if name.endswith(ending + _PART):
                self.delete(f"{folder}/{name}")

    def require_fit_for(self, folder: str, size: int) -> None:
        with self._using():
            _make_private(path := Path(self.location, folder))
            require_room(path, size)

    def shares_disk_with(self, path: Path) -> bool:
        return Path(self.location).stat().st_dev == path.stat().st_dev


def _make_private(folder: Path) -> None:
    if not folder.is_dir():
        _make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def _flush(folder: Path) -> None:
    """So that a power cut cannot keep the deletion of old backups and lose the new one's name."""
    handle = os.open(folder, os.O_RDONLY)
    with suppress(OSError):  # Some network file systems cannot.
        os.fsync(handle)
    os.close(handle)


class Bucket(Place):
    def __init__(self, location: str) -> None:
        from botocore.config import Config
        from storages.backends.s3 import S3Storage

        super().__init__(location)
        bucket, _, prefix = location.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        self._storage: Any = S3Storage(
            bucket_name=bucket,
            location=prefix,
            file_overwrite=True,
            default_acl=None,
            object_parameters={},
            client_config=Config(
                connect_timeout=10,
                read_timeout=60,
                retries={"total_max_attempts": 3},
                # Many other makers' servers refuse the checksums that Amazon's client adds.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
            **{name: value or None for name, value in settings.SHOP_BACKUP_S3.items()},
        )

    def listing(self, folder: str = "") -> tuple[list[str], list[str]]:
        with self._using():
            folders, files = self._storage.listdir(folder)
        return sorted(folders), sorted(files)

    def put(self, name: str, content: IO[bytes]) -> None:
        with self._using():
            self._storage.save(name, content)

    def get(self, name: str, into: IO[bytes]) -> None:
        with self._using():  # The storage's own `open` would hold all of it in memory.
            self._storage.bucket.download_fileobj(self._prefix + name, into)

    def delete(self, name: str) -> None:
        with self._using():
            self._storage.delete(name)

    def discard_parts(self, folder: str, ending: str) -> None:
        from botocore.exceptions import ClientError

        uploads = self._storage.bucket.multipart_uploads.filter(Prefix=f"{self._prefix}{folder}/")
        with self._using(), suppress(ClientError):  # The key need not have this right.
            for upload in uploads:
                if upload.object_key.endswith(ending):
                    upload.abort()

    def require_fit_for(self, folder: str, size: int) -> None:
        from botocore.exceptions import ClientError

        self.write(name := f"{folder}/private.txt", b"Nobody may read this without a key.\n")
        with self._using(), suppress(ClientError):
            anyone = self._storage.unsigned_connection
            anyone.Object(self._storage.bucket_name, self._prefix + name).load()
            raise CommandError(f"Anyone can read {self}, so no backup is stored. Make it private.")


def configured_place() -> Place:
    if not (location := settings.SHOP_BACKUPS):
        raise CommandError("Set SHOP_BACKUPS to a folder or a bucket, or name a file.")
    return Bucket(location) if location.startswith("s3://") else Folder(location)
