import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('drops', '0008_claims_on_stock'),
    ]

    operations = [
        migrations.AddField(
            model_name='place',
            name='person_keys',
            field=django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), db_default=[], default=list, editable=False, size=None),
        ),
    ]
