"""A drop for `make report`, of three products in four sizes, as it is just after its rush."""

from datetime import UTC, datetime

from benchmarks.support import multiply, require, sql
from operations.rehearsal.client import Client
from operations.runtime.scratch import ScratchShop

SIZES = 12
_SIZE_OF = f"1 + n % {SIZES}"
_CUSTOMER = {"is_staff": "false", "is_superuser": "false"}

# Everyone set a reminder, queued and named a size. One in three was let in, and then refused.
_INTERESTS = f"""
INSERT INTO reports_interest (person, kind, drop_id, product_id, variant_id, noted_at)
SELECT person, kind, (SELECT id FROM catalog_drop), product_id, variant.id, now()
FROM (SELECT id, row_number() OVER (ORDER BY id) FROM accounts_user WHERE NOT is_staff)
  AS people (person, n)
CROSS JOIN unnest('{{reminded,queued,named,admitted,refused}}'::text[]) AS kind
LEFT JOIN catalog_variant AS variant
  ON kind IN ('named', 'refused') AND variant.id = {_SIZE_OF}
WHERE kind NOT IN ('admitted', 'refused') OR n % 3 = 0"""
_ARRIVALS = """
INSERT INTO reports_arrival (person, source, day, arrived_at)
SELECT id, 'source ' || id % 30, current_date, now() - interval '1 hour' FROM accounts_user"""
_LEDGER = """
INSERT INTO inventory_ledgerentry (stock_id, operation, quantity, cause, actor, reason, created_at)
SELECT stock_id, operation, 1, 'order:' || order_id, '', '', now()
FROM orders_orderline, unnest('{reserve,confirm}'::text[]) AS operation
WHERE order_id > 1 ORDER BY order_id, operation DESC"""


def fill(
    shop: ScratchShop, client: Client, customer: str, staff: str, *, people: int, buyers: int
) -> int:
    """Copies one paid order. One in twenty has had money back. Returns the drop's id."""
    products = [client.new_product(staff, *[max(buyers // SIZES, 1)] * 4)["id"] for _ in range(3)]
    body = {"title": "Rehearsal", "products": products, "starts_at": datetime.now(UTC).isoformat()}
    drop = client.call("POST", "staff/drops/", staff, body)
    require(drop.code == "ok", f"The scratch shop refused a drop: {drop}")
    order = client.order(customer, 2).json["id"]
    client.call("POST", f"orders/{order}/pay/", customer, {"token": "ok"})
    goodwill = {"amount": 500, "reason": "Late"}
    refund = client.call("POST", f"staff/orders/{order}/refunds/", staff, goodwill, key="refund")
    require(refund.code == "ok", f"The scratch shop refused a refund: {refund}")

    # Straight after a rush, the planner's statistics are still those from before it.
    sql(shop, "ANALYZE")
    sql(shop, "ALTER SYSTEM SET autovacuum = off")
    sql(shop, "SELECT pg_reload_conf()")
    multiply(shop, "accounts_user", people + 1, email="n || '@example.com'", **_CUSTOMER)
    country = "(ARRAY['DE', 'FR', 'KR', 'US'])[1 + n % 4]"
    multiply(
        shop,
        "orders_order",
        buyers,
        customer_id="n + 1",
        email="n + 1 || '@example.com'",
        address=f"jsonb_build_object('country', {country})",
    )
    multiply(shop, "orders_orderline", buyers, order_id="n", variant_id=_SIZE_OF, stock_id=_SIZE_OF)
    payment = "md5(n::text)::uuid"
    multiply(shop, "payments_payment", buyers, id=payment, subject="n", reference="n")
    multiply(shop, "payments_refund", buyers // 20, id=payment, payment_id=payment, reference="n")
    sql(
        shop,
        """INSERT INTO payments_moneyentry (kind, payment_id, refund_id, amount, booked_at)
        SELECT 'charge', id, NULL, amount, now() FROM payments_payment
        UNION ALL SELECT 'refund', payment_id, id, -amount, now() FROM payments_refund
        ON CONFLICT DO NOTHING""",
    )
    sql(shop, _LEDGER)
    sql(shop, _INTERESTS)
    sql(shop, _ARRIVALS)
    return int(drop.json["id"])
