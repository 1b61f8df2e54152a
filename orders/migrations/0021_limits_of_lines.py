from django.db import migrations, models

# What the limits were is not known. Today's are recorded for the lines that keep within them.
RECORD_LIMITS = """
UPDATE orders_orderline AS line SET
    limit_per_customer = CASE WHEN of_customer <= kept.per_customer THEN kept.per_customer END,
    limit_per_order = CASE WHEN of_order <= kept.per_order THEN kept.per_order END
FROM (
    SELECT l.id, p.limit_per_customer AS per_customer, p.limit_per_order AS per_order,
        sum(l.quantity - l.cancelled_quantity) OVER (PARTITION BY p.id, o.customer_id) AS of_customer,
        sum(l.quantity - l.cancelled_quantity) OVER (PARTITION BY p.id, o.id) AS of_order
    FROM orders_orderline l
    JOIN orders_order o ON o.id = l.order_id
    JOIN catalog_variant v ON v.id = l.variant_id
    JOIN catalog_product p ON p.id = v.product_id
    WHERE o.status NOT IN ('cancelled', 'expired') AND o.origin NOT IN ('reship', 'exchange')
        AND coalesce(p.limit_per_customer, p.limit_per_order) IS NOT NULL
) AS kept
WHERE line.id = kept.id
"""


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0005_who_gets_to_buy'),
        ('orders', '0020_tie_earlier_replacements'),
    ]

    operations = [
        migrations.AddField(
            model_name='orderline',
            name='limit_per_customer',
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name='orderline',
            name='limit_per_order',
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
        migrations.RunSQL(RECORD_LIMITS, migrations.RunSQL.noop),
    ]
