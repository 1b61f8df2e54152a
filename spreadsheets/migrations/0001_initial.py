"""Takes over `FileImport` from the app `shop`, with its table and its content type."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

# Permissions and the admin's history point at this row, so they follow it.
RELABEL = (
    "UPDATE django_content_type SET app_label = %s WHERE app_label = %s AND model = 'fileimport'"
)

FILE_IMPORT = migrations.CreateModel(
    name="FileImport",
    fields=[
        (
            "id",
            models.BigAutoField(
                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
            ),
        ),
        (
            "kind",
            models.CharField(
                choices=[
                    ("products", "Products (Shopify or WooCommerce)"),
                    ("stock", "Count sheet"),
                    ("tracking", "Tracking numbers"),
                ],
                max_length=8,
                verbose_name="kind",
            ),
        ),
        ("name", models.CharField(max_length=255, verbose_name="file")),
        ("content", models.BinaryField()),
        ("options", models.JSONField(default=dict)),
        (
            "status",
            models.CharField(
                choices=[
                    ("checking", "Checking"),
                    ("previewed", "Waiting for confirmation"),
                    ("importing", "Importing"),
                    ("done", "Imported"),
                    ("refused", "Refused"),
                ],
                default="checking",
                max_length=9,
                verbose_name="status",
            ),
        ),
        ("result", models.JSONField(default=dict)),
        ("language", models.CharField(blank=True, db_default="", default="", max_length=15)),
        (
            "uploaded_by",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="uploaded by",
            ),
        ),
        ("actor", models.CharField(blank=True, max_length=254, verbose_name="confirmed by")),
        ("claimed_until", models.DateTimeField(default=django.utils.timezone.now)),
        ("attempts", models.PositiveSmallIntegerField(default=0)),
        (
            "created_at",
            models.DateTimeField(default=django.utils.timezone.now, verbose_name="uploaded at"),
        ),
    ],
    options={
        "verbose_name": "import",
        "verbose_name_plural": "imports",
        "db_table": "shop_fileimport",
        "default_permissions": (),
    },
)


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("contenttypes", "0002_remove_content_type_name"),
        ("shop", "0004_hand_over_imports"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RunSQL(
            [(RELABEL, ["spreadsheets", "shop"])],
            [(RELABEL, ["shop", "spreadsheets"])],
            state_operations=[FILE_IMPORT],
        )
    ]
