"""Gives the orders and events of version 0.1.0 what later ones have."""

from django.conf import settings
from django.db import migrations
from django.db.models import F
from django.utils import timezone, translation

METHODS = """
UPDATE orders_order SET shipping_method_id = method.id
FROM (SELECT name, min(id) AS id FROM orders_shippingmethod GROUP BY name) method
WHERE shipping_method_id IS NULL AND shipping_method_name = method.name
"""
PARCELS = """
UPDATE core_event SET payload = payload || jsonb_build_object('carrier', '', 'shipment', (
    SELECT min(id) FROM orders_shipment WHERE order_id = (payload->>'order')::bigint
))
WHERE topic = 'order.shipped' AND NOT payload ? 'shipment'
"""
REFUNDS = """
UPDATE core_event SET payload = payload || jsonb_build_object('refunded', coalesce((
    SELECT total FROM orders_order WHERE id = (payload->>'order')::bigint AND paid_at IS NOT NULL
), 0))
WHERE topic = 'order.cancelled' AND NOT payload ? 'refunded'
"""
MOVED = "E-mail address changed from %(old)s to %(new)s."


def name_languages(apps, schema_editor):
    orders = apps.get_model("orders", "Order").objects
    orders.filter(language="").update(language=settings.LANGUAGE_CODE)


def follow_accounts(apps, schema_editor):
    """A finished order stayed at its account's former address. Its timeline now keeps that one."""
    orders = apps.get_model("orders", "Order").objects
    behind = orders.filter(customer__email__gt="").exclude(email__iexact=F("customer__email"))
    with translation.override(settings.LANGUAGE_CODE):
        text = translation.gettext(MOVED)
    for pk, old, new in behind.values_list("pk", "email", "customer__email"):
        orders.filter(pk=pk).update(email=new, updated_at=timezone.now())
        values = {"old": old, "new": new}
        apps.get_model("orders", "TimelineEntry").objects.create(
            order_id=pk,
            actor="system",
            text=text % values,
            phrase={"message": MOVED, "values": values},
        )


class Migration(migrations.Migration):
    dependencies = [("core", "0008_expiring_value"), ("orders", "0024_drop_purchase_limit")]

    operations = [
        migrations.RunSQL(
            "DROP INDEX account_search",
            [
                "CREATE INDEX account_search ON accounts_user"
                " USING gin (orders_search_fragments(orders_search_fold(email)))"
            ],
        ),
        migrations.RunSQL([METHODS, PARCELS, REFUNDS], migrations.RunSQL.noop),
        migrations.RunPython(name_languages, migrations.RunPython.noop),
        migrations.RunPython(follow_accounts, migrations.RunPython.noop),
    ]
