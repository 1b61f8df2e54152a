from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('inventory', '0005_count_times'),
    ]

    operations = [
        migrations.AddField(
            model_name='stock',
            name='raffled',
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddIndex(
            model_name='stock',
            index=models.Index(condition=models.Q(('raffled', True)), fields=['id'], name='stock_raffled'),
        ),
    ]
