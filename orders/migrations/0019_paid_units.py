import django.db.models.deletion
from django.db import migrations, models
from django.db.models import F, Q

# Every earlier return and cancellation was refunded on its own order.
FILL = """
SET CONSTRAINTS ALL IMMEDIATE;
UPDATE orders_return SET paid_order_id = order_id;
UPDATE orders_cancellation c SET paid_order_id = order_id, (amount, tax) = (
    SELECT coalesce(sum(amount), 0), coalesce(sum(tax), 0)
    FROM orders_cancellationline WHERE cancellation_id = c.id
);
WITH RECURSIVE chain AS (
    SELECT new_order_id, order_id AS paid FROM orders_replacement r
    WHERE NOT EXISTS (SELECT FROM orders_replacement WHERE new_order_id = r.order_id)
    UNION ALL
    SELECT r.new_order_id, paid FROM orders_replacement r JOIN chain ON r.order_id = chain.new_order_id
)
UPDATE orders_replacement r SET paid_order_id = paid FROM chain WHERE chain.new_order_id = r.new_order_id;
"""
MODELS = {
    "return": {"related_name": "all_returns", "editable": False},
    "cancellation": {"related_name": "all_cancellations"},
    "replacement": {"related_name": "all_replacements"},
}


def paid_order(**options):
    return models.ForeignKey("orders.order", django.db.models.deletion.CASCADE, **options)


def other_line():
    options = {"db_index": False, "editable": False, "null": True, "related_name": "+"}
    return models.ForeignKey("orders.orderline", django.db.models.deletion.RESTRICT, **options)


class Migration(migrations.Migration):
    dependencies = [("orders", "0018_hoards")]

    operations = [
        migrations.AddField("orderline", "replaced_line", other_line()),
        migrations.AddField("orderline", "paid_line", other_line()),
        migrations.AddField(
            "orderline", "lost_quantity", models.PositiveIntegerField(db_default=0, default=0)
        ),
        migrations.RemoveConstraint("orderline", "line_units_add_up"),
        migrations.AddConstraint(
            "orderline",
            models.CheckConstraint(
                name="line_units_add_up",
                condition=Q(
                    returned_quantity__lte=F("shipped_quantity") - F("lost_quantity"),
                    shipped_quantity__lte=F("quantity") - F("cancelled_quantity"),
                ),
            ),
        ),
        migrations.AlterField(
            "order",
            "flag",
            models.CharField(
                blank=True,
                choices=[
                    ("refunded_outside", "Refunded at the gateway"),
                    ("disputed", "Disputed"),
                    ("refunded", "Refunded in full"),
                ],
                db_default="",
                default="",
                max_length=16,
                verbose_name="flag",
            ),
        ),
        migrations.AddField("cancellation", "amount", models.BigIntegerField(default=0)),
        migrations.AddField("cancellation", "tax", models.BigIntegerField(default=0)),
        migrations.AddField("cancellation", "kept_shipping", models.BooleanField(default=False)),
        migrations.AddField("replacement", "untied", models.BooleanField(default=False)),
        *(
            migrations.AddField(model, "paid_order", paid_order(null=True, **options))
            for model, options in MODELS.items()
        ),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
        *(
            migrations.AlterField(model, "paid_order", paid_order(**options))
            for model, options in MODELS.items()
        ),
    ]
