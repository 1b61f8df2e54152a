"""An import without a language was worded in the shop's default."""

from django.conf import settings
from django.db import migrations


def name_languages(apps, schema_editor):
    imports = apps.get_model("spreadsheets", "FileImport").objects
    imports.filter(language="").update(language=settings.LANGUAGE_CODE)


class Migration(migrations.Migration):
    dependencies = [("spreadsheets", "0001_initial")]

    operations = [migrations.RunPython(name_languages, migrations.RunPython.noop)]
