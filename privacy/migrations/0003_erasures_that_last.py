from typing import Any

import django.contrib.postgres.fields
from django.db import migrations, models
from django.db.models.functions import Cast, Concat


def complete_erasures(apps: Any, schema_editor: Any) -> None:
    """Marks their orders, and removes the tracking numbers that files kept or wrote back."""
    Erasure, Order = apps.get_model("privacy", "Erasure"), apps.get_model("orders", "Order")
    for erasure in Erasure.objects.all():
        orders = Order.objects.filter(pk__in=erasure.order_ids)
        erasure.marks = [f"order:{each.pk}:{each.created_at.timestamp():.6f}" for each in orders]
        written_back = orders.exclude(tracking_number="")
        if (
            apps.get_model("orders", "TimelineEntry")
            .objects.filter(order__in=written_back)
            .update(text="(Erased)", phrase=None)
        ):
            written_back.update(tracking_number="")
            erasure.finished_at = None  # So the worker clears the outbox again.
        apps.get_model("orders", "Shipment").objects.filter(order__in=orders).exclude(
            tracking_number="", request_id=""
        ).update(
            tracking_number="",
            request_digest="",
            request_id=Concat(models.Value("erased:"), Cast("pk", models.CharField())),
        )
        erasure.save()
    if Erasure.objects.exclude(order_ids=[]).exists():
        imports = apps.get_model("shop", "FileImport").objects.filter(
            kind="tracking", status="done"
        )
        for job in imports.defer("content"):
            job.result |= {"changes": [], "warnings": [], "errors": []}
            job.save(update_fields=["result"])


class Migration(migrations.Migration):
    dependencies = [
        ("orders", "0017_timeline_phrases"),
        ("privacy", "0002_translated_names"),
        ("shop", "0002_translated_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="erasure",
            name="marks",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list
            ),
        ),
        migrations.RunPython(complete_erasures, migrations.RunPython.noop),
    ]
