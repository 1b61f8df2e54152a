"""An order that was shipped whole becomes one parcel, and its lines learn what became of them."""

from django.db import migrations

PARCELS = """
INSERT INTO orders_shipment
    (order_id, request_id, request_digest, carrier, tracking_number, created_at)
SELECT o.id, '', '', '', o.tracking_number, coalesce(shipped.at, o.updated_at)
FROM orders_order o
LEFT JOIN (
    SELECT order_id, min(created_at) AS at FROM orders_timelineentry
    WHERE text LIKE 'Shipped.%' OR text LIKE 'Delivered.%' GROUP BY order_id
) shipped ON shipped.order_id = o.id
WHERE o.status = 'shipped' AND NOT EXISTS (SELECT FROM orders_shipment WHERE order_id = o.id)
ORDER BY o.id
"""
CONTENTS = """
INSERT INTO orders_shipmentline (shipment_id, line_id, quantity)
SELECT s.id, l.id, l.quantity
FROM orders_shipment s JOIN orders_orderline l ON l.order_id = s.order_id
WHERE NOT EXISTS (SELECT FROM orders_shipmentline WHERE shipment_id = s.id)
ORDER BY l.id
"""
COUNTERS = """
UPDATE orders_orderline l SET
    shipped_quantity = (
        SELECT coalesce(sum(quantity), 0) FROM orders_shipmentline WHERE line_id = l.id
    ),
    cancelled_quantity = CASE o.status WHEN 'cancelled' THEN l.quantity ELSE cancelled_quantity END,
    returned_quantity = (
        SELECT coalesce(sum(back.quantity), 0)
        FROM orders_returnline back JOIN orders_return r ON r.id = back.returned_in_id
        WHERE back.line_id = l.id AND r.status = 'approved'
    )
FROM orders_order o
WHERE o.id = l.order_id AND o.status IN ('shipped', 'cancelled')
"""


class Migration(migrations.Migration):
    dependencies = [("orders", "0009_after_the_sale")]

    operations = [migrations.RunSQL([PARCELS, CONTENTS, COUNTERS], migrations.RunSQL.noop)]
