from django.db import migrations, models

SEAL = """
UPDATE drops_raffle AS raffle SET
    commitment = encode(sha256(convert_to(secret_seed, 'UTF8')), 'hex'),
    drawn_digest = CASE WHEN drawn_at IS NULL THEN '' ELSE (
        SELECT encode(sha256(convert_to(coalesce(
            string_agg(id || ':' || ticket || ':' || variant_id, ',' ORDER BY id), ''
        ), 'UTF8')), 'hex')
        FROM drops_entry WHERE raffle_id = raffle.id AND rank IS NOT NULL
    ) END
"""


class Migration(migrations.Migration):
    dependencies = [("drops", "0004_translated_names")]

    operations = [
        migrations.AddField(
            model_name="place",
            name="network",
            field=models.CharField(
                blank=True, db_default="", default="", editable=False, max_length=16
            ),
        ),
        migrations.AddField(
            model_name="raffle",
            name="commitment",
            field=models.CharField(
                default="", editable=False, max_length=64, verbose_name="Commitment"
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="raffle",
            name="drawn_digest",
            field=models.CharField(blank=True, editable=False, max_length=64),
        ),
        migrations.RunSQL(SEAL, migrations.RunSQL.noop),
    ]
