"""A gateway as its buyer and its bookkeeper see it, which is how the gateway suites drive it."""

import shop.testing.needs_django  # noqa: F401

# isort: split
import json
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any
from uuid import UUID

import pytest
from django.db import connection
from django.db.models import QuerySet
from django.test import Client

from orders.models import Order
from payments.gateways import load_gateway
from payments.gateways.base import Gateway
from payments.models import Payment, Refund, SandboxCharge, SandboxRefund
from shop.testing.shopping import audit, post

Entries = list[tuple[str, int]]
Books = tuple[Entries, Entries]

GATEWAY_METHODS = {
    name for name, member in vars(Gateway).items() if callable(member) and name[0] != "_"
}


class Driver:
    """Subclass it over a stand-in for your gateway's server, and fill in what raises."""

    name: str  # As in SHOP_GATEWAY.
    has_page = False  # Whether the buyer is sent to the gateway, and `resume` follows.
    signs_webhooks = False
    declined_status = 402  # 202 if its own page shows the decline and stays open.
    watch: "Watch"

    def prepare(self, api: Any, order: Order, card: str = "ok") -> dict[str, Any]:
        """Do all before the last POST to `pay/`, and give its body. `card` may be "decline"."""
        raise NotImplementedError

    def books(self) -> Books:
        """The gateway's charges and its refunds that succeeded, each made by `entries`."""
        raise NotImplementedError

    def trouble(self, how: str, method: str = "") -> None:
        """Spoil the next request, or the next one with that HTTP method.

        It is carried out and gets no answer for "drop" and "hang", or an error for "error_after".
        For "error_before" it gets an error and is not carried out.
        """
        raise NotImplementedError

    def change_amount(self, charge_id: UUID, amount: int) -> None:
        """Have the gateway's record say that it took this much."""
        raise NotImplementedError

    def announce(self, charge_id: UUID, *, forged: bool = False) -> Any:
        """`deliver` the webhook that says it was paid, with a wrong signature if `forged`."""
        raise NotImplementedError

    def delay_refunds(self) -> None:
        """For the hosted suite: new refunds stay pending."""
        raise NotImplementedError

    def announce_refund(self, *, succeeded: bool) -> Any:
        """For the hosted suite: end the only refund, and `deliver` the webhook about it."""
        raise NotImplementedError

    def forget_keys(self) -> None:
        """Let the gateway's idempotency keys expire, if they ever do."""

    def impatience(self) -> AbstractContextManager[Any]:
        """Shortens your gateway's timeout, around a request that is meant to hang."""
        return nullcontext()

    def pay(self, api: Any, order: Order, card: str = "ok") -> Any:
        return post(api, f"orders/{order.pk}/pay/", self.prepare(api, order, card))

    def pay_unheard(self, api: Any, order: Order) -> Any:
        """The money is taken, and the shop is not told."""
        return self.submit_unheard(api, order, self.prepare(api, order), "drop")

    def submit_unheard(self, api: Any, order: Order, details: Any, how: str) -> Any:
        self.trouble(how)
        return post(api, f"orders/{order.pk}/pay/", details)

    def deliver(self, body: str | bytes, headers: dict[str, str]) -> Any:
        url = f"/webhooks/{self.name}/"
        return Client().post(url, body, content_type="application/json", headers=headers)

    def page_for(self, api: Any, order: Order) -> str:
        """Begin to pay, and give the address to which the buyer is sent."""
        started = post(api, f"orders/{order.pk}/pay/", {})
        assert started.status_code == 202, started.json()
        return started.json()["redirect_url"]


class SandboxDriver(Driver):
    """The shortest example."""

    name = "sandbox"

    def prepare(self, api: Any, order: Order, card: str = "ok") -> dict[str, Any]:
        return {"token": card}

    def submit_unheard(self, api: Any, order: Order, details: Any, how: str) -> Any:
        return self.pay(api, order, "lost")

    def change_amount(self, charge_id: UUID, amount: int) -> None:
        SandboxCharge.objects.filter(pk=charge_id).update(amount=amount)

    def announce(self, charge_id: UUID, *, forged: bool = False) -> Any:
        return self.deliver(json.dumps({"charge": str(charge_id), "status": "paid"}), {})

    def books(self) -> Books:
        charges = SandboxCharge.objects.exclude(token="decline")
        return _books_of(charges, SandboxRefund.objects.all())


class Watch:
    """Sees every call that the shop makes to its gateway, and what it holds meanwhile."""

    def __init__(self, gateway_name: str, monkeypatch: pytest.MonkeyPatch) -> None:
        self.calls: Counter[str] = Counter()
        self.violations: list[str] = []
        self.on_step: Callable[[str], None] = lambda name: None
        self._thread = threading.local()
        gateway_class = type(load_gateway(gateway_name))
        for name in GATEWAY_METHODS:
            monkeypatch.setattr(gateway_class, name, self._wrap(name, getattr(gateway_class, name)))

    def _wrap(self, name: str, method: Any) -> Any:
        def watched(*args: Any, **kwargs: Any) -> Any:
            if getattr(self._thread, "in_gateway", False):
                return method(*args, **kwargs)
            self.calls[name] += 1
            # Noted, not raised: the shop would take an exception for a missing answer.
            if connection.in_atomic_block:
                self.violations.append(f"{name} inside a transaction")
            elif connection.connection is not None:
                self.violations.append(f"{name} with a connection held")
            self.on_step(f"before {name}")
            self._thread.in_gateway = True
            try:
                result = method(*args, **kwargs)
            finally:
                self._thread.in_gateway = False
            self.on_step(f"after {name}")
            return result

        return watched


@contextmanager
def watching(driver: Driver, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Fails if the gateway is called with a transaction open or a connection held."""
    driver.watch = Watch(driver.name, monkeypatch)
    yield
    assert not driver.watch.violations, driver.watch.violations


def entries(pairs: Iterable[tuple[Any, int]]) -> Entries:
    """From the shop's id and the amount of each charge or refund."""
    return sorted((str(key), amount) for key, amount in pairs)


def shop_books() -> Books:
    succeeded = {"status": "succeeded"}
    return _books_of(Payment.objects.filter(**succeeded), Refund.objects.filter(**succeeded))


def agreed_amounts(gateway: Driver) -> tuple[list[int], ...]:
    """What was charged and refunded, once the shop is seen to have the same on record."""
    found, expected = (gateway.books(), audit()), (shop_books(), [])  # type: ignore[var-annotated]
    assert found == expected, f"The gateway and the audit say {found}, and the shop {expected}."
    return tuple(sorted(amount for _, amount in each) for each in gateway.books())


def ask_return(api: Any, order: Order, quantity: int) -> str:
    """Gives the route at which staff approve it."""
    body = {"lines": [{"line": order.items[0].pk, "quantity": quantity}]}
    asked = post(api, f"orders/{order.pk}/returns/", body, key=f"return-{quantity}")
    return f"staff/returns/{asked.json()['id']}/approve/"


def _books_of(charges: QuerySet[Any], refunds: QuerySet[Any]) -> Books:
    columns = ("pk", "amount")
    return entries(charges.values_list(*columns)), entries(refunds.values_list(*columns))
