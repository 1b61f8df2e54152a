"""An endpoint without topics got those of orders and returns. Now it names them."""

import django.contrib.postgres.fields
from django.db import migrations, models

NAME_TOPICS = """
UPDATE core_webhookendpoint SET topics = '{
    order.placed, order.paid, order.updated, order.disputed, order.packing, order.shipped,
    order.cancelled, order.expired, order.refunded,
    return.requested, return.approved, return.rejected
}' WHERE topics = '{}'
"""


class Migration(migrations.Migration):
    dependencies = [("core", "0008_expiring_value")]

    operations = [
        migrations.AlterField(
            model_name="webhookendpoint",
            name="topics",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(max_length=64), verbose_name="topics"
            ),
        ),
        migrations.RunSQL(NAME_TOPICS, migrations.RunSQL.noop),
    ]
