"""Its rows were only locks. A limit is on the product, and is counted from the orders."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("orders", "0023_finer_tax_rates")]

    operations = [migrations.DeleteModel("PurchaseLimit")]
