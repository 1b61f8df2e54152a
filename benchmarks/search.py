"""Each kind of search for an order, in a shop beside one with ten times its orders."""

import argparse
import json
import re
import time
from collections import defaultdict
from contextlib import ExitStack
from statistics import median
from urllib.parse import urlencode

from benchmarks.search_data import HOT_SKU, PAST_SKU, SEARCH_INDEXES, fill
from benchmarks.support import print_table, require, sql
from operations.rehearsal.client import Client
from operations.runtime.scratch import ScratchShop, scratch_shop

MOST_SLOWDOWN = 1.25
TERMS_OF_A_KIND = 6
# Few, so that both shops fill the page and writing it out does not hide the search.
PAGE_SIZE = 10

_EXPLAIN = """
import json
from django.db import connection
from django.test.utils import CaptureQueriesContext
from orders.models import Order
from orders.search.finding import OrderSearch
def plans(term):
    with CaptureQueriesContext(connection) as queries:
        search = OrderSearch(term)
        list(search.first(search.ranked(Order.objects.all()), {count})[:{count}])
    with connection.cursor() as cursor:
        return str([cursor.execute("EXPLAIN " + each["sql"]).fetchall() for each in queries])
print(json.dumps({{kind: " ".join(map(plans, terms)) for kind, terms in {kinds!r}.items()}}))
"""
_SAMPLE = f"""
SELECT o.id::text, email, address ->> 'name', address ->> 'phone', sku, s.tracking_number
FROM orders_order o JOIN orders_orderline l ON l.order_id = o.id
JOIN orders_shipment s ON s.order_id = o.id
WHERE o.id % 997 = 0 AND o.id % 5 > 0 AND customer_id % 30 IN (1, 7, 11, 13, 17, 19, 23, 29)
ORDER BY o.id DESC LIMIT {TERMS_OF_A_KIND}
"""


class SizedShop:
    def __init__(self, shop: ScratchShop, orders: int) -> None:
        self.shop, self._client = shop, Client(shop.start_web(workers=1))
        [customer], self._staff = shop.tokens(1)
        variant = self._client.new_product(self._staff, 10)["variants"][0]["id"]
        order = self._client.order(customer, variant).json["id"]
        self._client.call("POST", f"orders/{order}/pay/", customer, {"token": "ok"})
        self._client.call("POST", f"staff/orders/{order}/ship/", self._staff, {})
        shop.stop("web")  # Its connections would keep the settings of the loading.
        fill(shop, orders)
        self._client = Client(shop.start_web(workers=1))

    def search(self, term: str) -> tuple[float, int]:
        """The milliseconds for the first page, and the orders on it."""
        route = f"staff/orders/?{urlencode({'search': term, 'page_size': PAGE_SIZE})}"
        began = time.perf_counter()
        answer = self._client.call("GET", route, self._staff)
        took = 1000 * (time.perf_counter() - began)
        require(answer.code == "ok", f"Unexpected answer: {answer}")
        return took, len(answer.json["results"])

    def plans(self, kinds: dict[str, list[str]]) -> dict[str, str]:
        code = _EXPLAIN.format(kinds=kinds, count=PAGE_SIZE + 1)
        return json.loads(self.shop.manage("shell", "--verbosity=0", "--command", code).stdout)


def kinds_of_search(shop: ScratchShop) -> dict[str, list[str]]:
    """From the smaller shop's orders, which in the larger one are the oldest."""
    numbers, emails, names, phones, skus, parcels = map(list, zip(*sql(shop, _SAMPLE), strict=True))
    return {
        "Number, whole": numbers,
        "Number, three digits": [number[-3:] for number in numbers],
        "Name, whole and rare": names,
        "Name, three letters": [name[-3:] for name in names],
        "Name, `kim`": ["kim"],
        "Name, two Korean letters": ["민준", "서연", "김지"],
        "E-mail, whole": emails,
        "E-mail, `gmail`": ["gmail"],
        "Phone, as stored": phones,
        "Phone, international": [f"+82 {phone[1:]}" for phone in phones],
        "Phone, last four digits": [phone[-4:] for phone in phones],
        "SKU, whole": skus,
        "SKU, three characters": ["d-1", "-xl", "cap"],
        "SKU, in a fifth of all orders": [HOT_SKU],
        "SKU, of an old drop of 2,000": [PAST_SKU],
        "Tracking number, whole": parcels,
        "Tracking number, three digits": [parcel[4:7] for parcel in parcels],
        "No match": ["qqx", "nobody@example.org", "999988887777"],
    }


def plan_in_words(plans: str) -> str:
    if table := re.search(r"Seq Scan on (\w+)", plans):
        return f"Reads all of {table[1]}"
    return "Index" if all(name in plans for name in SEARCH_INDEXES) else "No search index"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=100_000, help="30,000 or more")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    sizes = options.orders, 10 * options.orders
    answers: dict[tuple[str, SizedShop], list[tuple[float, int]]] = defaultdict(list)
    with ExitStack() as stack:
        scratch = (
            scratch_shop(durable=False, SHOP_RATE_LIMITS="off", SHOP_CAP_UNPAID_ORDERS="off")
            for _ in sizes
        )
        small, large = map(SizedShop, map(stack.enter_context, scratch), sizes)
        kinds = kinds_of_search(small.shop)
        plans = large.plans(kinds)
        small.plans(kinds)  # So that both have read the same pages.
        for _ in range(options.rounds):
            for kind, terms in kinds.items():
                for term in terms * (TERMS_OF_A_KIND // len(terms)):
                    for shop in (small, large):
                        answers[kind, shop].append(shop.search(term))
        size = "SELECT sum(pg_relation_size(name)) FROM unnest(%s::text[]) AS name"
        megabytes = sql(large.shop, size, [SEARCH_INDEXES])[0][0] / 10**6
    rows, missed = [], []
    for kind in kinds:
        (before, few), (after, many) = (zip(*answers[kind, s], strict=True) for s in (small, large))
        ratio = median(a / b for a, b in zip(after, before, strict=True))
        plan = plan_in_words(plans[kind])
        times = f"{median(before):.1f}", f"{median(after):.1f}"
        rows.append([kind, f"{median(few):.0f}, {median(many):.0f}", plan, *times, f"{ratio:.2f}"])
        if ratio >= MOST_SLOWDOWN or plan != "Index":
            missed.append(kind)
    print_table(["Search", "Shown", "Plan", *(f"{n:,} orders, ms" for n in sizes), "Ratio"], rows)
    print(f"The larger shop's search indexes take {megabytes:.0f} MB.")
    require(not missed, f"Too slow, or not indexed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
