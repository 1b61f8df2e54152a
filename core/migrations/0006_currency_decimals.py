from babel.numbers import get_currency_precision
from django.conf import settings
from django.db import migrations, models


def store_decimals(apps, schema_editor):
    """Until now, the shop took them from the Babel that is installed."""
    chosen = settings.SHOP_CURRENCY_DECIMALS
    for stored in apps.get_model("core", "StoredCurrency").objects.all():
        stored.decimals = get_currency_precision(stored.code) if chosen is None else chosen
        stored.save()


class Migration(migrations.Migration):
    dependencies = [("core", "0005_tracked_upload")]

    operations = [
        migrations.AddField(
            model_name="storedcurrency",
            name="decimals",
            field=models.PositiveSmallIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.RunPython(store_decimals, migrations.RunPython.noop),
    ]
