from django.db import migrations, models


class Migration(migrations.Migration):
    """A turn names its room, which so far was always a product's id."""

    dependencies = [("waiting_room", "0001_initial")]

    operations = [
        migrations.RemoveIndex("turn", "turn_by_product"),
        migrations.AlterField("turn", "product", models.BigIntegerField()),
        migrations.RenameField("turn", "product", "room"),
        migrations.AlterField("turn", "room", models.CharField(max_length=32)),
        migrations.AddIndex("turn", models.Index(fields=["room", "ends_at"], name="turn_by_room")),
    ]
