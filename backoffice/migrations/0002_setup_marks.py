from django.db import migrations, models


def dismiss_if_selling(apps, schema_editor):
    if apps.get_model("orders", "Order").objects.exists():
        apps.get_model("backoffice", "SetupMark").objects.get_or_create(name="dismissed")


class Migration(migrations.Migration):
    dependencies = [("backoffice", "0001_initial"), ("orders", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="SetupMark",
            fields=[("name", models.CharField(max_length=100, primary_key=True, serialize=False))],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(dismiss_if_selling, migrations.RunPython.noop),
    ]
