"""One drill's goods and customers, and the requests that they can make, each of them recorded."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar
from uuid import uuid4
from zlib import crc32

from benchmarks.drill.books import Offer
from benchmarks.drill.history import Action, Exchange, History, Lines
from benchmarks.support import require
from operations.rehearsal.client import Client
from operations.runtime.scratch import ScratchShop

T = TypeVar("T")

_PLENTY = 1_000_000
_SCARCE_ITEMS, _UNITS_AN_ITEM, _SECONDS_AN_ITEM = 60, 6, 1.5
_DROPS, _PRODUCTS_A_DROP, _SECONDS_A_DROP, _DROP_LIMIT = 5, 3, 12, 3
# Each round has a coupon and a limited product of its own.
_ROUNDS, _SECONDS_A_ROUND, _LIMIT = 15, 4, 2
_AMOUNT_OFF = 501  # Odd, so that two returned units cannot share it evenly.
_SET_PRICE = 50_000  # Which three equal parts cannot share evenly.


@dataclass(frozen=True)
class Purchase:
    """One customer's wish for one order, however often it is sent."""

    customer: str
    key: str
    lines: Lines
    coupon: str = ""


class Sale:
    def __init__(
        self,
        shop: ScratchShop,
        ports: Sequence[int],
        buyers: int,
        connect: Callable[[int], Client] = Client,
    ) -> None:
        self.ports, self._connect = ports, connect
        self.history: History = []
        (self.prober, *self.customers), self._staff = shop.tokens(buyers + 1)
        units, claims = [_PLENTY, *[_UNITS_AN_ITEM] * _SCARCE_ITEMS], max(1, buyers // 2)
        with closing(connect(self.ports[0])) as client:
            variants = self._new_product(client, *units)
            self._limited = [
                self._new_product(client, _PLENTY, _PLENTY, limit_per_customer=_LIMIT)
                for _ in range(_ROUNDS)
            ]
            self._coupons = [self._new_coupon(client, claims) for _ in range(_ROUNDS)]
            self._drops = [self._new_drop(client) for _ in range(_DROPS)]
            self.plentiful, *self._scarce = variants
            sets = self._new_sets(client)
        self._sets = list(sets)
        drops = [list(products) for products in self._drops]
        self.offer = Offer(
            units=dict(zip(variants, units, strict=True))
            | {variant: _PLENTY for sizes in self._limited + drops for variant in sizes},
            limited=self._limited,
            limit=_LIMIT,
            coupons=dict.fromkeys(self._coupons, claims),
            amount_off=_AMOUNT_OFF,
            drops=drops,
            drop_limit=_DROP_LIMIT,
            sets=sets,
        )
        self._opened = time.monotonic()
        self.winding_down = False

    def _new_product(self, client: Client, *units: int, **fields: Any) -> list[int]:
        product = client.new_product(self._staff, *units, **fields)
        return [variant["id"] for variant in product["variants"]]

    def _new_sets(self, client: Client) -> dict[int, dict[int, int]]:
        """The parts of each: the plentiful item, and two of a scarce one."""
        made_of = [{self.plentiful: 1, scarce: 2} for scarce in self._scarce]
        variants = [
            {
                "price": _SET_PRICE,
                "options": {"Size": str(size)},
                "parts": [{"variant": each, "quantity": units} for each, units in parts.items()],
            }
            for size, parts in enumerate(made_of, 1)
        ]
        return dict(zip(self._new_product(client, variants=variants), made_of, strict=True))

    def _new_drop(self, client: Client) -> dict[int, int]:
        products = [client.new_product(self._staff, _PLENTY) for _ in range(_PRODUCTS_A_DROP)]
        terms = {
            "title": "Drill",
            "products": [product["id"] for product in products],
            "starts_at": datetime.now(UTC).isoformat(),
            "admit_per_minute": 600,
            "limit_per_customer": _DROP_LIMIT,
        }
        answer = client.call("POST", "staff/drops/", self._staff, terms)
        require(answer.status == 201, f"The scratch shop refused a drop: {answer}")
        return {product["variants"][0]["id"]: product["id"] for product in products}

    def _new_coupon(self, client: Client, quantity: int) -> str:
        code = uuid4().hex.upper()
        terms = {"code": code, "amount_off": _AMOUNT_OFF, "quantity": quantity}
        answer = client.call("POST", "staff/coupons/", self._staff, terms)
        require(answer.status == 201, f"The scratch shop refused a coupon: {answer}")
        return code

    def scarce(self) -> list[int]:
        """New items keep coming, so that every fault meets a race for the last unit."""
        return [self._current(self._scarce, _SECONDS_AN_ITEM, ahead) for ahead in range(2)]

    def scarce_set(self) -> int:
        """It competes for the scarce item that is on sale now."""
        return self._current(self._sets, _SECONDS_AN_ITEM)

    def limited(self) -> list[int]:
        """Two sizes that count against one purchase limit."""
        return self._current(self._limited, _SECONDS_A_ROUND)

    def drop(self) -> dict[int, int]:
        """Products by their one variant. They have one waiting room and one limit."""
        return self._current(self._drops, _SECONDS_A_DROP)

    def coupon(self) -> str:
        """There are enough for half of the buyers."""
        return self._current(self._coupons, _SECONDS_A_ROUND)

    def _current(self, series: Sequence[T], seconds_each: float, ahead: int = 0) -> T:
        now = int((time.monotonic() - self._opened) / seconds_each)
        return series[(now + ahead) % len(series)]

    def probe(self) -> Purchase:
        """The drill's own purchase, of the item that never sells out."""
        return Purchase(self.prober, uuid4().hex, {self.plentiful: 1})

    def claim(self, port: int, customer: str, code: str) -> Exchange:
        wish = Purchase(customer, f"customer-{self.customers.index(customer)}", {}, code)
        return self._send(port, "claim", wish, f"coupons/{code}/claim/", {})

    def join(self, port: int, purchase: Purchase, product: int) -> Exchange:
        return self._send(port, "join", purchase, f"waiting-room/{product}/", {})

    def order(self, port: int, purchase: Purchase) -> Exchange:
        lines = [{"variant": each, "quantity": units} for each, units in purchase.lines.items()]
        body = {"lines": lines, "coupon": purchase.coupon}
        return self._send(port, "order", purchase, "orders/", body)

    def pay(self, port: int, purchase: Purchase, order_id: int, token: str) -> Exchange:
        return self._send(port, "pay", purchase, f"orders/{order_id}/pay/", {"token": token})

    def cancel(self, port: int, purchase: Purchase, order_id: int) -> Exchange:
        return self._send(port, "cancel", purchase, f"orders/{order_id}/cancel/", {})

    def read(self, port: int, purchase: Purchase, order_id: int) -> Exchange:
        return self._send(port, "read", purchase, f"orders/{order_id}/", None)

    def ship(self, port: int, purchase: Purchase, order_id: int) -> Exchange:
        return self._send(port, "ship", purchase, f"staff/orders/{order_id}/ship/", {})

    def send_back(self, port: int, purchase: Purchase, order: Any, key: str) -> Exchange:
        """Ask to return one unit of the order's first line."""
        body = {"lines": [{"line": order["lines"][0]["id"], "quantity": 1}]}
        return self._send(port, "return", purchase, f"orders/{order['id']}/returns/", body, key)

    def decide(
        self, port: int, purchase: Purchase, return_id: int, key: str, decision: Action
    ) -> Exchange:
        body = {"restock": crc32(key.encode()) % 2 == 0} if decision == "approve" else {}
        route = f"staff/returns/{return_id}/{decision}/"
        return self._send(port, decision, purchase, route, body, key)

    def _send(
        self,
        port: int,
        action: Action,
        purchase: Purchase,
        route: str,
        body: Any,
        return_key: str = "",
    ) -> Exchange:
        sender = self._staff if route.startswith("staff/") else purchase.customer
        key = {"order": purchase.key, "return": return_key}.get(action, "")
        with closing(self._connect(port)) as client:
            answer = client.call("GET" if body is None else "POST", route, sender, body, key=key)
        shown = answer.json if answer.code == "ok" and action not in {"claim", "join"} else None
        exchange = Exchange(
            action=action,
            key=purchase.key,
            status=answer.status,
            code=answer.code,
            order=None if return_key else shown,
            lines=purchase.lines,
            token=body["token"] if action == "pay" else "",
            coupon=purchase.coupon,
            return_key=return_key,
            returned=shown if return_key else None,
        )
        self.history.append(exchange)
        return exchange
