"""What a crowd asks for, in a shop and in one with ten times its data, in alternating rounds."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from hashlib import md5
from statistics import median

from benchmarks.support import multiply, print_table, require, sql
from operations.rehearsal.client import Answer, Client
from operations.runtime.scratch import ScratchShop, scratch_shop

USUAL_ORDERS = 100_000
ORDERS_A_VARIANT = 10
VARIANTS_A_PRODUCT = 4
REQUESTS_A_ROUND = 60

_SIGN_IN = """
from django.test import Client
from accounts.models import User
(browser := Client()).force_login(User.objects.get(is_staff=True))
print("; ".join(f"{c.key}={c.value}" for c in browser.cookies.values()))
"""
_SWEEP = """
import time
from orders.placing.expiry import expire_reservations
began = time.perf_counter()
done = expire_reservations().done
print(1000 * (time.perf_counter() - began) / done)
"""


class SizedShop:
    def __init__(self, shop: ScratchShop, orders: int) -> None:
        self._shop, self._client = shop, Client(shop.start_web())
        self._variants, self._turn = orders // ORDERS_A_VARIANT, 0
        [self._customer], staff = shop.tokens(1)
        self._cookie = {"Cookie": self._python(_SIGN_IN)}
        variant = self._client.new_product(staff, 10**6)["variants"][0]["id"]
        order = self._client.order(self._customer, variant).json["id"]
        self._client.call("POST", f"orders/{order}/pay/", self._customer, {"token": "ok"})
        self._fill(orders)

    def order(self) -> float:
        return self._median_ms(lambda n: self._client.order(self._customer, n))

    def product_page(self) -> float:
        return self._median_ms(lambda n: self._get(f"/products/p{n // VARIANTS_A_PRODUCT + 2}/"))

    def search(self) -> float:
        return self._median_ms(lambda n: self._client.call("GET", f"products/?search={_word(n)}"))

    def admin_order_list(self) -> float:
        return self._median_ms(lambda n: self._get("/admin/orders/order/"), REQUESTS_A_ROUND // 6)

    def sweep(self) -> float:
        """For each order that `order` left unpaid."""
        sql(self._shop, "UPDATE orders_order SET expires_at = now() WHERE status = 'pending'")
        return float(self._python(_SWEEP))

    def search_index_scans(self) -> int:
        scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'product_search'"
        return sql(self._shop, scans)[0][0]

    def _fill(self, orders: int) -> None:
        """Copies of the one product and paid order, so that every table is as large as in life."""
        shop, variants = self._shop, self._variants
        name = "'p' || n"
        words = f"'rehearsal ' || left(md5(n::text), 8) || ' ' || {name}"
        products = variants // VARIANTS_A_PRODUCT + 2
        multiply(shop, "catalog_product", products, handle=name, search_text=words)
        multiply(shop, "inventory_stock", variants)
        product = f"n / {VARIANTS_A_PRODUCT} + 2"
        multiply(shop, "catalog_variant", variants, stock_id="n", sku=name, product_id=product)
        multiply(shop, "accounts_user", orders // 5, email="n || '@example.com'")
        long_ago = "now() - n * interval '30 seconds'"
        dates = dict.fromkeys(["created_at", "updated_at", "paid_at"], long_ago)
        multiply(shop, "orders_order", orders, request_id=name, customer_id="(n + 4) / 5", **dates)
        drawn = f"n % {variants} + 1"
        multiply(shop, "orders_orderline", orders, order_id="n", variant_id=drawn, stock_id=drawn)
        multiply(shop, "orders_timelineentry", orders, order_id="n")
        multiply(shop, "inventory_ledgerentry", 2 * orders, stock_id=drawn, cause=name)
        payment = {"id": "gen_random_uuid()", "subject": "n", "reference": name}
        multiply(shop, "payments_payment", orders, **payment)
        sql(shop, "VACUUM ANALYZE")
        sql(shop, "CHECKPOINT")

    def _median_ms(self, ask: Callable[[int], Answer], count: int = REQUESTS_A_ROUND) -> float:
        """Each request is about another variant, so that no cache answers it."""
        times = []
        self._client.close()  # The server may have dropped it while the other shop was measured.
        for _ in range(count):
            self._turn += 1
            began = time.perf_counter()
            answer = ask(self._turn * 7919 % (self._variants - 1) + 2)
            times.append(1000 * (time.perf_counter() - began))
            require(answer.code == "ok", f"Unexpected answer: {answer}")
        return median(times)

    def _get(self, path: str) -> Answer:
        return self._client.send("GET", path, None, self._cookie)

    def _python(self, code: str) -> str:
        return self._shop.manage("shell", "--verbosity=0", "--command", code).stdout.strip()


def _word(variant: int) -> str:
    return md5(str(variant // VARIANTS_A_PRODUCT + 2).encode()).hexdigest()[:8]


MEASURES: dict[str, Callable[[SizedShop], float]] = {
    "Placing an order": SizedShop.order,
    "A product page": SizedShop.product_page,
    "A search": SizedShop.search,
    "The admin's order list": SizedShop.admin_order_list,
    "The sweep, for each order": SizedShop.sweep,
}


def compare(*, shrink: int, rounds: int) -> None:
    times: dict[tuple[str, SizedShop], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        usual, large = (
            SizedShop(
                stack.enter_context(
                    scratch_shop(SHOP_RATE_LIMITS="off", SHOP_CAP_UNPAID_ORDERS="off")
                ),
                n * USUAL_ORDERS // shrink,
            )
            for n in (1, 10)
        )
        for _ in range(rounds):
            for name, measure in MEASURES.items():
                for shop in (usual, large):
                    times[name, shop].append(measure(shop))
        # PostgreSQL rightly reads a small table whole.
        require(shrink > 1 or large.search_index_scans(), "Search did not use its index.")
    rows = []
    for name in MEASURES:
        small, big = median(times[name, usual]), median(times[name, large])
        rows.append([name, f"{small:.1f}", f"{big:.1f}", f"{big / small - 1:+.0%}"])
    print_table(["", "Usual, ms", "Ten times, ms", "Change"], rows)
