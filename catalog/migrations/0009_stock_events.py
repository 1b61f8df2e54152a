"""Stores an event for each variant when its stock runs out or comes back.

A trigger sees every write, also that of a shop's own stock strategy, and costs an order no
statement. Its time is taken under the row's lock, so one variant's events sort as they happened.
"""

from django.db import migrations

FUNCTION = """
CREATE FUNCTION catalog_announce_stock() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    orderable bigint := greatest(NEW.total - NEW.reserved - NEW.sold - NEW.waiting, 0);
BEGIN
    INSERT INTO core_event (topic, payload, created_at)
    SELECT CASE WHEN orderable > 0 THEN 'stock.available' ELSE 'stock.sold_out' END,
        jsonb_build_object(
            'variant', id, 'product', product_id, 'sku', sku, 'available', orderable
        ),
        clock_timestamp()
    FROM catalog_variant WHERE stock_id = NEW.id ORDER BY id;
    RETURN NULL;
END
$$
"""

TRIGGER = """
CREATE TRIGGER stock_crossing AFTER UPDATE ON inventory_stock FOR EACH ROW
WHEN (
    (OLD.total > OLD.reserved + OLD.sold + OLD.waiting)
    <> (NEW.total > NEW.reserved + NEW.sold + NEW.waiting)
)
EXECUTE FUNCTION catalog_announce_stock()
"""


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0008_warehouse"),
        ("core", "0003_who_gets_to_buy"),
        ("inventory", "0002_who_gets_to_buy"),
    ]

    operations = [
        migrations.RunSQL([FUNCTION], "DROP FUNCTION catalog_announce_stock"),
        migrations.RunSQL([TRIGGER], "DROP TRIGGER stock_crossing ON inventory_stock"),
    ]
