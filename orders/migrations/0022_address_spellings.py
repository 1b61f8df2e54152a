"""What is matched with addresses is written anew, by the code that reads those of new orders."""

from itertools import islice

from django.db import migrations

from core.idempotency import fingerprint
from addresses.places import compact_postal_code
from orders.limits.identities import identities_of


def respell_postal_codes(apps, schema_editor):
    """Latvia's 10 becomes LV10, and Germany's DE20 becomes 20."""
    rates = apps.get_model("orders", "TaxRate").objects
    for rate in rates.exclude(postal_prefix=""):
        prefix = compact_postal_code(rate.country, rate.postal_prefix)
        twin = rates.filter(country=rate.country, region=rate.region, postal_prefix=prefix)
        # Of two rates for one place, staff are shown the odd one and choose.
        if prefix != rate.postal_prefix and not twin.exists():
            rates.filter(pk=rate.pk).update(postal_prefix=prefix)
    for surcharge in apps.get_model("orders", "Surcharge").objects.all():
        surcharge.postal_from = compact_postal_code(surcharge.country, surcharge.postal_from)
        surcharge.postal_to = compact_postal_code(surcharge.country, surcharge.postal_to)
        surcharge.save(update_fields=["postal_from", "postal_to"])


def rekey_doors(apps, schema_editor):
    model = apps.get_model("orders", "OrderIdentity")
    rows = model.objects.exclude(address="").values_list("pk", "order__address").iterator()
    while some := list(islice(rows, 1000)):
        doors = {pk: identities_of(None, address)["address"] for pk, address in some}
        keyed = [model(pk=pk, address=d and fingerprint(f"address {d}")) for pk, d in doors.items()]
        model.objects.bulk_update(keyed, ["address"])


class Migration(migrations.Migration):
    dependencies = [("orders", "0021_limits_of_lines")]

    operations = [
        migrations.RunPython(respell_postal_codes, migrations.RunPython.noop),
        migrations.RunPython(rekey_doors, migrations.RunPython.noop),
    ]
