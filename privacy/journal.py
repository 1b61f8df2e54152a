"""The erasures, in a file in the data folder, which a restore does not take back.

Marks know a person again in a backup without naming them. A number alone will not do: another shop,
or this one after it lost its database, gives the same numbers to other people.
"""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.utils.crypto import salted_hmac

# Each erasure's marks, by its time.
Entries = Mapping[datetime, list[str]]


def append(entries: Entries) -> None:
    _path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _path().open("a") as file:
        for at, marks in entries.items():
            # The line break comes first, in case a crash has cut the last line short.
            file.write("\n" + json.dumps({"at": at.isoformat(), "marks": marks}))
        file.flush()
        os.fsync(file.fileno())


def read() -> Entries:
    entries = {}
    with suppress(FileNotFoundError), _path().open() as file:
        for line in file:
            with suppress(json.JSONDecodeError):
                entry = json.loads(line)
                entries[datetime.fromisoformat(entry["at"])] = entry["marks"]
    return entries


def _path() -> Path:
    return Path(settings.SHOP_DATA_DIR, "erasures.jsonl")


def mark_of_row(kind: str, pk: int, created_at: datetime) -> str:
    return f"{kind}:{pk}:{created_at.timestamp():.6f}"


def mark_of_email(email: str, key: str | None = None) -> str:
    return "email:" + salted_hmac("erasure", email, key, algorithm="sha256").hexdigest()


def is_email_marked(email: str, marks: Collection[str]) -> bool:
    keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    return any(mark_of_email(email, key) in marks for key in keys)


def numbers_in(marks: Collection[str], kind: str) -> list[int]:
    return [int(mark.split(":")[1]) for mark in marks if mark.startswith(f"{kind}:")]
