"""The pick list takes lines instead of whole orders, so that a pre-order can follow later."""

import django.db.models.deletion
from django.db import migrations, models

ALREADY_PICKED = """
INSERT INTO orders_pickedline (line_id, picked_on, changed)
SELECT l.id, current_date, false FROM orders_orderline l JOIN orders_order o ON o.id = l.order_id
WHERE o.status = 'packing' AND l.requires_shipping
"""


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0012_order_search'),
    ]

    operations = [
        migrations.CreateModel(
            name='PickedLine',
            fields=[
                ('line', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='picked', serialize=False, to='orders.orderline')),
                ('picked_on', models.DateField()),
                ('changed', models.BooleanField(default=False)),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='orders.pickbatch')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.RunSQL(ALREADY_PICKED, migrations.RunSQL.noop),
        migrations.DeleteModel(
            name='PickedOrder',
        ),
    ]
