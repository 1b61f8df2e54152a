"""A shop with its own templates was light until it chose a theme. That becomes its choice."""

from django.conf import settings
from django.db import migrations


def keep_light(apps, schema_editor):
    is_in_use = apps.get_model("catalog", "Product").objects.exists()
    if is_in_use and settings.TEMPLATES[0]["DIRS"]:
        apps.get_model("branding", "Branding").objects.get_or_create(defaults={"theme": "light"})


class Migration(migrations.Migration):
    dependencies = [("branding", "0003_sanitised_copies"), ("catalog", "0001_initial")]

    operations = [migrations.RunPython(keep_light, migrations.RunPython.noop)]
