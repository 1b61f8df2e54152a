"""The last numbers, in a file in the data folder, which a restore does not take back."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import ProgrammingError, transaction

from invoices.models import Series, number_of


def note_numbers(numbers: Mapping[str, int]) -> None:
    noted = noted_numbers()
    noted |= {kind: max(last, noted.get(kind, 0)) for kind, last in numbers.items()}
    _path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = _path().with_suffix(f".{uuid4().hex}")
    draft.write_text(json.dumps(noted))
    draft.replace(_path())


def note_stored_numbers() -> None:
    """Before a restore. The database also knows the numbers that other hosts gave out."""
    with suppress(ProgrammingError):  # The database is empty.
        if numbers := dict(Series.objects.values_list("kind", "last")):
            note_numbers(numbers)


@transaction.atomic
def skip_lost_numbers(*, unseen: int = 0) -> list[tuple[str, str]]:
    """After a restore. Returns the first and last of each run of numbers that it skips.

    A run grows by the `unseen` that may have followed the last note. Where no paper is known to be
    lost, as after a planned move, the series stays whole.
    """
    runs = []
    for kind, last in noted_numbers().items():
        series, _created = Series.objects.select_for_update().get_or_create(kind=kind)
        if last > series.last:
            last += unseen
            runs.append((number_of(kind, series.last + 1), number_of(kind, last)))
            series.lost, series.last = series.lost + last - series.last, last
            series.save()
    return runs


def noted_numbers() -> dict[str, int]:
    with suppress(FileNotFoundError, json.JSONDecodeError):
        return dict(json.loads(_path().read_text()))
    return {}


def _path() -> Path:
    return Path(settings.SHOP_DATA_DIR, "invoice-numbers.json")
