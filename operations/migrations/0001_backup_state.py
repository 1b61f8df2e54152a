import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='BackupState',
            fields=[
                ('id', models.BooleanField(default=True, primary_key=True, serialize=False)),
                ('database', models.CharField(max_length=32)),
                ('began_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('address', models.TextField(blank=True)),
                ('key_mark', models.CharField(blank=True, max_length=32)),
                ('waiting_since', models.DateTimeField(null=True)),
                ('tried_at', models.DateTimeField(null=True)),
                ('failure', models.TextField(blank=True)),
                ('journal_failure', models.TextField(blank=True)),
                ('proved_at', models.DateTimeField(null=True)),
                ('place', models.TextField(blank=True)),
                ('is_on_same_disk', models.BooleanField(default=False)),
            ],
            options={
                'default_permissions': (),
            },
        ),
    ]
