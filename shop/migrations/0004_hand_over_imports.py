"""`FileImport` goes to the app `spreadsheets`, which keeps its table."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0003_erasures_that_last"),  # It reads the model under this app's label.
        ("shop", "0003_import_language"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("FileImport")])
    ]
