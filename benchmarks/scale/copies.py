"""Grows the survey's shop by copying the first row of each table, which `records.py` made."""

from benchmarks.support import multiply, sql
from operations.runtime.scratch import ScratchShop

FULL_ORDERS = 100_000
# The first product is in a running drop, and a fifth of all orders are for its sizes.
DROP_SIZES = 12

_FAMILIES = "kim,kim,kim,lee,lee,park,choi,smith,weber,rossi,garcia"
_LONG_AGO = "now() - ({newest} - n) * interval '30 seconds'"
_UUID = "md5(n::text)::uuid"


def _family(customer: str) -> str:
    return f"('{{{_FAMILIES}}}'::text[])[1 + ({customer}) % {_FAMILIES.count(',') + 1}]"


def _email(customer: str) -> str:
    return f"{_family(customer)} || ({customer}) || '@example.com'"


def copy_rows(shop: ScratchShop, orders: int) -> None:
    people = orders // 5
    # Foreign keys go unchecked, and no cleaning in the background is charged to an item.
    sql(shop, "ALTER ROLE CURRENT_USER SET session_replication_role = replica")
    sql(shop, "ALTER SYSTEM SET autovacuum = off")
    sql(shop, "SELECT pg_reload_conf()")
    multiply(shop, "accounts_user", people, email=_email("n"))
    variants = _copy_catalogue(shop, orders // 40)
    _copy_orders(shop, orders, people, variants)
    for table in ["drops_entry", "drops_place", "drops_reminder", "likes_like", "coupons_claim"]:
        person = {"user_id" if table == "likes_like" else "customer_id": "n"}
        keys = {"ticket": "n", "email_key": "n"} if table == "drops_entry" else {}
        multiply(shop, table, people // 2, **person, **keys)
    multiply(shop, "core_event", orders, dispatched_at="now()")
    multiply(shop, "core_delivery", orders * 6 // 10, event_id="n", message_id=_UUID)
    sql(shop, "ALTER ROLE CURRENT_USER RESET ALL")
    sql(shop, "VACUUM ANALYZE")


def _copy_catalogue(shop: ScratchShop, products: int) -> int:
    """Adds this many products, of four variants each. Gives the number of all variants."""
    tables = ["catalog_product", "catalog_variant", "inventory_stock"]
    had, sizes, stocks = (sql(shop, f"SELECT count(*) FROM {table}")[0][0] for table in tables)
    title = "'Item ' || left(md5(n::text), 8)"
    words = {"title": title, "search_text": f"lower({title})", "handle": "'p' || n"}
    multiply(shop, "catalog_product", had + products, **words, drop_id="NULL")
    multiply(shop, "inventory_stock", stocks + 4 * products)
    multiply(
        shop,
        "catalog_variant",
        sizes + 4 * products,
        product_id=f"{had} + (n - {sizes} + 3) / 4",
        stock_id=f"n - {sizes} + {stocks}",
        sku="'SKU-' || n",
        options="jsonb_build_object('Size', n::text)",
    )
    return int(sizes + 4 * products)


def _copy_orders(shop: ScratchShop, orders: int, people: int, variants: int) -> None:
    """The newest fiftieth waits to be packed, and the others are shipped."""
    shipped, customer = orders - orders // 50, f"1 + n % {people}"
    name = f"'Alex ' || {_family(customer)}"
    street = f"({customer}) % {people - people // 50} || ' Hauptstrasse'"  # A few share a home.
    dates = dict.fromkeys(["created_at", "updated_at", "paid_at"], _LONG_AGO.format(newest=orders))
    multiply(
        shop,
        "orders_order",
        orders,
        request_id="n",
        customer_id=customer,
        email=_email(customer),
        address=f"address || jsonb_build_object('name', {name}, 'line1', {street})",
        status=f"CASE WHEN n > {shipped} THEN 'paid' ELSE status END",
        **dates,
    )
    variant = (
        f"CASE WHEN n % 5 = 0 THEN 1 + n % {DROP_SIZES} ELSE {variants} - n % {orders // 10} END"
    )
    stock = f"(SELECT stock_id FROM catalog_variant WHERE id = {variant})"
    line = {"variant_id": variant, "stock_id": stock, "sku": f"'SKU-' || {variant}"}
    line["drop_id"] = "CASE WHEN n % 5 = 0 THEN drop_id END"
    units = f"(n <= {shipped})::int"
    multiply(shop, "orders_orderline", orders, order_id="n", shipped_quantity=units, **line)
    multiply(shop, "orders_shipment", shipped, order_id="n", tracking_number="n * 7919")
    multiply(shop, "orders_shipmentline", shipped, shipment_id="n", line_id="n")
    multiply(shop, "orders_timelineentry", orders, order_id="n")
    multiply(shop, "inventory_ledgerentry", 2 * orders, stock_id=stock, cause="'copy:' || n")
    multiply(shop, "payments_payment", orders, id=_UUID, subject="n", reference="n")
    multiply(shop, "payments_moneyentry", orders, payment_id=_UUID)
