from functools import partial

from django.db import migrations

from accounts.encryption import decrypt, encrypt


def rewrite_secrets(change, apps, schema_editor):
    for authenticator in apps.get_model("mfa", "Authenticator").objects.select_for_update():
        for name in {"secret", "seed"} & authenticator.data.keys():
            authenticator.data[name] = change(authenticator.data[name])
        authenticator.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_signed_out_at"),
        ("mfa", "0003_authenticator_type_uniq"),
    ]

    operations = [
        migrations.RunPython(partial(rewrite_secrets, encrypt), partial(rewrite_secrets, decrypt)),
    ]
