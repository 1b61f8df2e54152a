"""The erasures, in a file in the data folder, which a restore does not take back."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.conf import settings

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
