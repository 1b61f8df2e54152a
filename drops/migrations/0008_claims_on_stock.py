"""Raffles that are running claim their stock. The next sweep frees what they no longer need."""

from django.db import migrations


def claim_stock(apps, schema_editor):
    stock = apps.get_model("inventory", "Stock").objects
    stock.filter(variants__product__in_raffle=True).update(raffled=True)


class Migration(migrations.Migration):
    dependencies = [("drops", "0007_reminders_of_drops"), ("inventory", "0006_raffled")]

    operations = [migrations.RunPython(claim_stock, migrations.RunPython.noop)]
