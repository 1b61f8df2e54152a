from django.db import migrations
from django.db.models import OuterRef, Subquery


def tie_early_access_to_its_opening(apps, schema_editor):
    access = apps.get_model("catalog", "EarlyAccess").objects.filter(product=OuterRef("pk"))
    products = apps.get_model("catalog", "Product").objects.filter(early_access__isnull=False)
    products.update(early_access_at=Subquery(access.values("starts_at")))


def give_shared_limits_a_number(apps, schema_editor):
    products = apps.get_model("catalog", "Product").objects.exclude(limit_by=[])
    products.filter(limit_per_customer=None).update(limit_per_customer=1)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0014_drops")]

    operations = [
        migrations.RunPython(tie_early_access_to_its_opening, migrations.RunPython.noop),
        migrations.RunPython(give_shared_limits_a_number, migrations.RunPython.noop),
    ]
