"""People who queue for one hot item, order it and pay. Each insists until they have an answer."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TypeVar

from benchmarks.cluster import proxy
from benchmarks.cluster.hosts import Cluster
from benchmarks.drill.history import UNKNOWN, Exchange
from benchmarks.drill.sale import Purchase, Sale
from operations.rehearsal.client import Answer, Client

Reply = TypeVar("Reply", Answer, Exchange)

_AT_ONCE, _PER_MINUTE, _PEOPLE = 32, 480, 3000
_PATIENCE_SECONDS = 150


@dataclass
class Step:
    """One thing that a person wanted, however often it had to be sent. Times are monotonic."""

    began: float
    ended: float | None = None
    failures: int = 0


@dataclass
class Person:
    key: str
    asked_at: float  # When they first sent their join.
    joined_at: float = float("inf")  # When it was acknowledged.
    waited: bool = False
    turn_ends_at: float | None = None  # Turns are equally long, so this orders them.
    ordered_at: float | None = None
    last_heard: str = ""


@dataclass
class Record:
    people: list[Person] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


class Line:
    """Its orders and payments go into the sale's history, and so through the drill's checks."""

    def __init__(self, cluster: Cluster, sale: Sale) -> None:
        self._cluster, self._sale, self.record = cluster, sale, Record()
        tokens, self.staff = cluster.operator.tokens(_PEOPLE)
        self._newcomers = enumerate(tokens)
        with closing(cluster.connect()) as client:
            product = client.new_product(
                self.staff, _PEOPLE, admit_per_minute=_PER_MINUTE, limit_per_customer=1
            )
        self.product, self.variant = product["id"], product["variants"][0]["id"]
        self._room = f"waiting-room/{self.product}/"
        offer = sale.offer
        sale.offer = replace(
            offer,
            units={**offer.units, self.variant: _PEOPLE},
            drops=[*offer.drops, [self.variant]],
        )

    @contextmanager
    def moving(self) -> Iterator[None]:
        """Someone joins for each who leaves, and those in the line finish after the block."""
        over = threading.Event()

        def one_after_another() -> None:
            while not over.is_set() and (newcomer := next(self._newcomers, None)):
                with closing(self._cluster.connect()) as client:
                    self._visit(client, *newcomer)

        with ThreadPoolExecutor(_AT_ONCE) as threads:
            places = [threads.submit(one_after_another) for _ in range(_AT_ONCE)]
            try:
                yield
            finally:
                over.set()
        for place in places:
            place.result()

    def _visit(self, client: Client, number: int, token: str) -> None:
        self.record.people.append(person := Person(f"line-{number}", time.monotonic()))
        if not self._queue(client, person, token):
            return
        purchase = Purchase(token, person.key, {self.variant: 1})
        placed = self._insist(lambda: self._sale.order(proxy.PORT, purchase))
        person.last_heard = placed.code
        if order := placed.order:
            person.ordered_at = time.monotonic()
            self._insist(lambda: self._sale.pay(proxy.PORT, purchase, order["id"], "ok"))

    def _queue(self, client: Client, person: Person, token: str) -> bool:
        """They show no ticket, which would mend a lost place before anyone saw it."""
        answer = self._insist(lambda: client.call("POST", self._room, token))
        person.joined_at = time.monotonic()
        while answer.code == "ok" and answer.json["state"] == "waiting":
            person.waited = True
            if time.monotonic() > person.joined_at + _PATIENCE_SECONDS:
                break
            time.sleep(min(answer.json["poll_seconds"], 1))
            answer = self._insist(lambda: client.call("GET", self._room, token))
        person.last_heard = answer.json["state"] if answer.code == "ok" else answer.code
        if person.last_heard == "admitted":
            person.turn_ends_at = datetime.fromisoformat(answer.json["admitted_until"]).timestamp()
        return person.turn_ends_at is not None

    def _insist(self, send: Callable[[], Reply]) -> Reply:
        self.record.steps.append(step := Step(time.monotonic()))
        while (reply := send()).code in {*UNKNOWN, "busy"}:
            step.failures += 1
            if time.monotonic() > step.began + _PATIENCE_SECONDS:
                break
            time.sleep(0.5)
        step.ended = time.monotonic()
        return reply
