"""Erasures and unsubscribes, in files in the data folder, which a restore does not take back.

Marks know a person again in a backup without naming them. A number alone will not do: another shop,
or this one after it lost its database, gives the same numbers to other people.
"""

import json
import os
from collections.abc import Collection, Iterable, Mapping, Set
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.conf import settings

from audience.erased import keyed_digest, keyed_digests

ERASURES, UNSUBSCRIBES = "erasures.jsonl", "unsubscribes.jsonl"

# Each erasure's marks, by its time.
Entries = Mapping[datetime, list[str]]


def append(entries: Entries, name: str = ERASURES) -> None:
    _path(name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _path(name).open("a") as file:
        for at, marks in entries.items():
            # The line break comes first, in case a crash has cut the last line short.
            file.write("\n" + json.dumps({"at": at.isoformat(), "marks": marks}))
        file.flush()
        if name == ERASURES:  # An import may bring thousands of unsubscribes.
            os.fsync(file.fileno())


def read(name: str = ERASURES) -> Entries:
    with suppress(FileNotFoundError), _path(name).open() as file:
        return parse(file)
    return {}


def parse(lines: Iterable[str]) -> Entries:
    entries: dict[datetime, list[str]] = {}
    for line in lines:
        with suppress(json.JSONDecodeError):
            entry = json.loads(line)
            marks = entries.setdefault(datetime.fromisoformat(entry["at"]), [])
            marks += entry["marks"]
    return entries


def _path(name: str) -> Path:
    return Path(settings.SHOP_DATA_DIR, name)


def mark_of_row(kind: str, pk: int, created_at: datetime) -> str:
    return f"{kind}:{pk}:{created_at.timestamp():.6f}"


def mark_of_email(email: str) -> str:
    return f"email:{keyed_digest(email)}"


def emails_by_mark(emails: Iterable[str], marks: Set[str]) -> dict[str, str]:
    """Those of these addresses that the marks know, under this secret key or an earlier one."""
    marked = ((f"email:{digest}", email) for email in emails for digest in keyed_digests(email))
    return {mark: email for mark, email in marked if mark in marks}


def digests_in(marks: Iterable[str]) -> list[str]:
    return [mark.removeprefix("email:") for mark in marks if mark.startswith("email:")]


def numbers_in(marks: Collection[str], kind: str) -> list[int]:
    return [int(mark.split(":")[1]) for mark in marks if mark.startswith(f"{kind}:")]
