"""Entries' keys are written anew, by the code that makes those of new entries."""

from itertools import islice

from django.db import migrations

from orders.limits.identities import identities_of


def rekey_doors(apps, schema_editor):
    model = apps.get_model("drops", "Entry")
    rows = model.objects.exclude(address_key="").values_list("pk", "address").iterator()
    while some := list(islice(rows, 1000)):
        keyed = [model(pk=pk, address_key=identities_of(None, to)["address"]) for pk, to in some]
        model.objects.bulk_update(keyed, ["address_key"])


class Migration(migrations.Migration):
    dependencies = [("drops", "0005_commitments_and_networks")]

    operations = [migrations.RunPython(rekey_doors, migrations.RunPython.noop)]
