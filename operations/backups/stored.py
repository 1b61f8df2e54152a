"""The backups in a place. Each shop has a folder, named after its address.

A backup is `TIME-DATABASE.backup`. Once it is proved, `TIME-DATABASE.json` lies beside it.
"""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from django.core.management.base import CommandError

from operations.backups.places import Folder, Place, configured_place
from operations.backups.state import given_address

LATEST = "latest"
_TIME = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}Z)-([0-9a-f]{8})\.backup")


@dataclass(frozen=True)
class Stored:
    place: Place = field(compare=False)
    address: str
    taken_at: datetime
    database: str
    is_proved: bool = field(default=False, compare=False)

    @classmethod
    def taken_now(cls, place: Place, address: str, database: str) -> Self:
        return cls(place, address, datetime.now(UTC).replace(microsecond=0), database)

    def __str__(self) -> str:
        return f"{self.place}/{self.name}"

    @property
    def name(self) -> str:
        return f"{self.address}/{self.taken_at:{_TIME}}-{self.database}.backup"

    @property
    def proof_name(self) -> str:
        return self.name.removesuffix(".backup") + ".json"

    def proof(self) -> dict[str, Any]:
        with suppress(ValueError):
            return dict(json.loads(self.place.read(self.proof_name))) if self.is_proved else {}
        return {}

    def fetch(self, folder: Path, *, digest: str | None) -> Path:
        (file := folder / "fetched.backup").touch(mode=0o600)
        with file.open("wb") as into:
            self.place.get(self.name, into)
        if digest and digest_of(file) != digest:
            raise CommandError(f"{self} is damaged: it is not what was stored.")
        return file

    def delete(self) -> None:
        self.place.delete(self.proof_name)
        self.place.delete(self.name)


def digest_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def backups_of(place: Place, address: str) -> list[Stored]:
    """The oldest first."""
    files, found = place.listing(address)[1], []
    for name in filter(None, map(_NAME.fullmatch, files)):
        with suppress(ValueError):
            taken_at = datetime.strptime(name[1], _TIME).replace(tzinfo=UTC)
            found.append(
                Stored(place, address, taken_at, name[2], f"{name[1]}-{name[2]}.json" in files)
            )
    return found


def every_backup(place: Place) -> list[Stored]:
    folders = [name for name in place.listing()[0] if re.fullmatch(r"[a-z0-9.-]+", name)]
    return [each for address in folders for each in backups_of(place, address)]


def find(wanted: str) -> Stored | Path:
    """`latest`, a name as `backup --list` gives it, or the path of any file."""
    if (path := Path(wanted).absolute()).is_file():
        if not _NAME.fullmatch(path.name):
            return path
        # It may be in a copy of the whole folder, which has the journals too.
        beside = backups_of(Folder(str(path.parent.parent)), path.parent.name)
        return next((each for each in beside if each.name.endswith(path.name)), path)
    if path.name == LATEST:
        return _latest(configured_place(), wanted.removesuffix(LATEST).strip("/"))
    if not _NAME.fullmatch(path.name):
        return path
    for each in every_backup(place := configured_place()):
        if f"/{each}".endswith(f"/{wanted}"):
            return each
    raise CommandError(f"There is no {wanted} in {place}. `backup --list` names those there.")


def _latest(place: Place, address: str) -> Stored:
    backups = every_backup(place)
    address = address or given_address()
    if not address and len(addresses := {each.address for each in backups}) == 1:
        [address] = addresses
    proved = [each for each in backups if each.is_proved]
    if own := [each for each in proved if each.address == address]:
        return _newest_of(own)
    if not proved:
        raise CommandError(f"There is no proved backup in {place}.")
    choices = " or ".join(sorted({f"{each.address}/{LATEST}" for each in proved}))
    problem = f"{address} has no proved backup" if address else "Several shops have backups"
    raise CommandError(f"{problem} in {place}. Ask for {choices}.")


def _newest_of(backups: list[Stored]) -> Stored:
    """A restore never takes ids back. So lower ones are those of an empty shop, of a disk that
    was rolled back, or of an old host that still runs.
    """
    furthest = max(reversed(backups), key=lambda each: list(each.proof().get("last_ids", [])))
    if furthest != backups[-1]:
        raise CommandError(
            f"The newest backup, {backups[-1].name}, is of a shop that is behind that of "
            f"{furthest.name}. Name the one that you want."
        )
    return furthest
