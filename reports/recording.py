"""Writing down the notes of `catalog.demand`, in batches. Writing one twice changes nothing."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from django.db import connection, transaction
from django.dispatch import receiver

from accounts.models import User
from catalog import demand
from catalog.demand import Kind, Note
from catalog.models import Variant
from core.db import SHORTEST_LOCK_WAIT, advisory_lock, bounded_transaction, lock_wait_of
from core.errors import ShopError
from reports.models import WANTS, Arrival, Interest
from reports.wants import WAS_MET

MOST_SOURCES_A_DAY = 10
_AT_ONCE = 5000

# In SQL, because a model for each note would cost more than the refusal that it records.
_NOTES = """json_to_recordset(%s) AS note
  (person bigint, kind text, "drop" bigint, product bigint, variant bigint, at float)"""
_INSERT = f"""
INSERT INTO reports_interest (person, kind, drop_id, product_id, variant_id, noted_at)
SELECT person, kind, "drop", product, variant, to_timestamp(at) FROM {_NOTES}
ON CONFLICT DO NOTHING"""
# A note without a product is about all of its drop.
_DELETE = f"""
DELETE FROM reports_interest AS old USING {_NOTES}
WHERE old.person = note.person AND old.kind = note.kind
  AND old.drop_id IS NOT DISTINCT FROM note."drop"
  AND (note.product IS NULL OR old.product_id = note.product)"""


@contextmanager
def only_writer() -> Iterator[None]:
    """Keeps notes in order, and makes a reader or an erasure wait for a batch on its way."""
    with bounded_transaction():
        advisory_lock("reports")
        yield


def write_down() -> None:
    """Everything that was noted before this call is in the database after it."""
    for _ in range(demand.count_waiting() // _AT_ONCE + 1):
        with only_writer():
            if notes := demand.oldest_waiting(_AT_ONCE):
                _write(notes)
                demand.discard_oldest(len(notes))


@receiver(demand.notes_piled_up)
def write_down_for_want_of_a_worker(**kwargs: Any) -> None:
    def write() -> None:
        with _briefly():
            write_down()

    transaction.on_commit(write, robust=True)


@receiver(demand.notes_not_kept)
def write_down_without_redis(notes: Sequence[Note], **kwargs: Any) -> None:
    def write() -> None:
        with _briefly(), only_writer():
            _write(notes)

    transaction.on_commit(write, robust=True)


@contextmanager
def _briefly() -> Iterator[None]:
    """A buyer is waiting, and matters more than a count."""
    with suppress(ShopError), lock_wait_of(SHORTEST_LOCK_WAIT):
        yield


def _write(notes: Sequence[Note]) -> None:
    notes = _of_people_who_exist(notes)
    _write_interests(_with_products(notes))
    _write_arrivals([note for note in notes if note.kind == Kind.ARRIVED])
    _join_people([note for note in notes if note.kind == Kind.BECAME])


def _of_people_who_exist(notes: Sequence[Note]) -> list[Note]:
    """Someone may have been erased while their notes waited."""
    named = {each for note in notes for each in (note.person, note.customer) if each and each > 0}
    gone = named - set(User.objects.filter(pk__in=named).values_list("pk", flat=True))
    return [note for note in notes if note.person not in gone and note.customer not in gone]


def _with_products(notes: Sequence[Note]) -> Iterator[Note]:
    """A named size is whatever a form sent, so it counts only if it belongs to that sale."""
    named = Variant.objects.filter(pk__in={n.variant for n in notes if n.kind == Kind.NAMED})
    found = {row[0]: row[1:] for row in named.values_list("pk", "product", "product__drop")}
    for note in notes:
        if note.kind != Kind.NAMED:
            yield note
        elif note.variant in found:
            product, drop = found[note.variant]
            if drop == note.drop if note.drop else product == note.product:
                yield note._replace(product=product)


def _write_interests(notes: Iterable[Note]) -> None:
    outdated: list[Note] = []
    by_person: dict[int, list[Note]] = {}
    for note in notes:
        theirs = by_person.setdefault(note.person, [])
        for old in _outdated_by(note):
            outdated.append(old)
            theirs[:] = [each for each in theirs if not _covers(old, each)]
        if note.kind not in {Kind.FORGOT, Kind.ARRIVED, Kind.BECAME}:
            theirs.append(note)
    _execute(_DELETE, outdated)
    _execute(_INSERT, [note for theirs in by_person.values() for note in theirs])


def _outdated_by(note: Note) -> list[Note]:
    if note.kind == Kind.FORGOT:
        return [note._replace(kind=Kind.REMINDED), note._replace(kind=Kind.NAMED)]
    return [note] if note.kind == Kind.NAMED else []


def _covers(old: Note, note: Note) -> bool:
    """What `_DELETE` asks of a stored row."""
    return (old.kind, old.drop) == (note.kind, note.drop) and old.product in {None, note.product}


def _execute(sql: str, notes: Sequence[Note]) -> None:
    if notes:
        with connection.cursor() as cursor:
            cursor.execute(sql, [json.dumps([note._asdict() for note in notes])])


def _write_arrivals(notes: Sequence[Note]) -> None:
    moments = [datetime.fromtimestamp(note.at, UTC) for note in notes]
    stored = Arrival.objects.filter(
        person__in={note.person for note in notes}, day__in={each.date() for each in moments}
    )
    known = set(stored.values_list("person", "day", "source"))
    counts, new = Counter((person, day) for person, day, _source in known), []
    for note, moment in zip(notes, moments, strict=True):
        person, day, source = key = note.person, moment.date(), note.source
        if key not in known and counts[person, day] < MOST_SOURCES_A_DAY:
            known.add(key)
            counts[person, day] += 1
            new.append(Arrival(person=person, day=day, source=source, arrived_at=moment))
    Arrival.objects.bulk_create(new)


def _join_people(notes: Sequence[Note]) -> None:
    """A guest's orders may stay the guest's, so they keep their sources, and count as met."""
    became = {note.person: note.customer for note in notes if note.customer}
    # A visitor may have become a guest, and that guest an account.
    became = {person: became.get(customer, customer) for person, customer in became.items()}
    interests = Interest.objects.filter(person__in=became)
    interests.filter(WAS_MET, kind__in=WANTS).delete()
    _copy(interests, became)
    interests.delete()
    _copy(Arrival.objects.filter(person__in=became), became)


def _copy(rows: Any, became: dict[int, int]) -> None:
    copies = list(rows.all())
    for row in copies:
        row.pk, row.person = None, became[row.person]
    rows.model.objects.bulk_create(copies, ignore_conflicts=True)
