"""What the drill's checks do not cover: the queue's order, and how long buyers were held up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from benchmarks.cluster.bank import Bank, Entry
from benchmarks.cluster.line import Person, Record
from benchmarks.drill.books import Books, Movement


@dataclass(frozen=True)
class Outage:
    fault: str
    longest_gap: float  # Between two acknowledged orders for the hot item.
    longest_wait: float  # Of one buyer for one answer, with their retries.
    failures: int  # Requests that had to be sent again.


def outage(fault: str, began: float, ended: float, record: Record) -> Outage:
    """Whatever overlaps the fault counts in full."""
    ordered = sorted(each.ordered_at for each in record.people if each.ordered_at)
    moments = [*ordered, max([ended, *ordered])]
    gaps = [last - first for first, last in pairwise(moments) if last > began and first < ended]
    steps = [each for each in record.steps if (each.ended or ended) > began and each.began < ended]
    return Outage(
        fault=fault,
        longest_gap=max(gaps, default=ended - began),
        longest_wait=max(((each.ended or ended) - each.began for each in steps), default=0),
        failures=sum(each.failures for each in steps),
    )


def queue_problems(people: Sequence[Person]) -> Iterator[str]:
    """Whoever had their place before another asked for one must be let in first."""
    for person in people:
        if person.turn_ends_at is None:
            yield f"Lost place: {person.key} last heard {person.last_heard}."
        elif person.ordered_at is None:
            yield f"Lost turn: {person.key} was let in, and then heard {person.last_heard}."
    admitted = [each for each in people if each.turn_ends_at is not None]
    for person in admitted:
        ahead = (each.turn_ends_at for each in admitted if each.joined_at < person.asked_at)
        if max(ahead, default=-math.inf) > person.turn_ends_at:
            yield f"Jumped the queue: {person.key} was let in before someone who came earlier."
    if not any(each.waited for each in people):
        yield "No queue: nobody had to wait."


def with_record_of(bank: Bank, books: Books) -> Books:
    def moved(entries: dict[str, Entry]) -> list[Movement]:
        return [
            Movement(each["id"], each["order"], each["amount"])
            for each in list(entries.values())
            if not each.get("declined")
        ]

    return replace(books, charges=moved(bank.charges), repayments=moved(bank.refunds))
