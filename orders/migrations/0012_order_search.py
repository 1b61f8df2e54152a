import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
import orders.search.keys
from django.conf import settings
from django.db import migrations, models

# In the C locale lower() knows only ASCII, and unaccent leaves Greek and Cyrillic as they are.
CAPITALS = "".join(map(chr, [*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x400, 0x430)]))
SMALL = "".join(letter.lower() for letter in CAPITALS)

# A body that begins with RETURN is bound when it is made, so a restore needs no search_path. None
# is STRICT, which would keep it from being inlined. None is PARALLEL SAFE, since starting workers
# would take longer than a search does.
FOLD = rf"""
CREATE FUNCTION orders_search_fold(text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE WHEN octet_length($1) = length($1)
    THEN translate(lower($1 COLLATE "C") COLLATE "default", E' \t''"`', '')
    ELSE translate(
        catalog_fold(lower($1 COLLATE "C") COLLATE "default"), E'{CAPITALS} \t', '{SMALL}'
    )
END
"""
SPELLINGS = """
CREATE FUNCTION orders_search_spellings(text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN orders_search_fold($1) || CASE WHEN translate($1, '-.', '') = $1 THEN ''
    ELSE ' ' || orders_search_fold(translate($1, '-.', ''))
END
"""
TEXT = r"""
CREATE FUNCTION orders_search_text(id bigint, email text, address jsonb) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN id::text || ' ' || orders_search_fold(email)
    || coalesce(' ' || orders_search_spellings(address ->> 'name'), '')
    || coalesce(
        E' \t' || regexp_replace(normalize(address ->> 'phone', NFKC), '[^0-9+]+', '', 'g'), ''
    )
    || coalesce(' ' || (address ->> 'country'), '')
"""
# Loops, because a query in a function is planned again for each row, at five times the cost.
FRAGMENTS = """
CREATE FUNCTION orders_search_fragments(words text) RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE STRICT COST 1000 AS $$
DECLARE
    keys integer[] := '{}';
    word text;
BEGIN
    FOREACH word IN ARRAY string_to_array(words, ' ') LOOP
        FOR i IN 1 .. length(word) - 2 LOOP
            keys := array_append(keys, hashtext(substr(word, i, 3)));
        END LOOP;
        IF octet_length(word) > length(word) THEN
            FOR i IN 1 .. length(word) - 1 LOOP
                CONTINUE WHEN octet_length(substr(word, i, 2)) < 6;
                keys := array_append(keys, hashtext(substr(word, i, 2)));
            END LOOP;
        END IF;
        IF length(word) - length(translate(word, '0123456789', '')) >= 5 THEN
            FOR i IN 1 .. length(word) - 4 LOOP
                CONTINUE WHEN ltrim(substr(word, i, 5), '0123456789') <> '';
                keys := array_append(keys, hashtext(substr(word, i, 5)));
            END LOOP;
        END IF;
    END LOOP;
    RETURN keys;
END $$
"""
KEYS = """
CREATE FUNCTION orders_search_keys(words text, number bigint) RETURNS integer[]
LANGUAGE sql IMMUTABLE
RETURN orders_search_fragments(words) || ARRAY[
    ((number >> 9) * 4) % 2147483648, ((number >> 12) * 4 + 1) % 2147483648,
    ((number >> 15) * 4 + 2) % 2147483648, ((number >> 18) * 4 + 3) % 2147483648
]::integer[]
"""
# Not in the model's Meta, because accounts cannot know of this app's functions.
ACCOUNTS = """
CREATE INDEX account_search ON accounts_user
USING gin (orders_search_fragments(orders_search_fold(email)))
WITH (gin_pending_list_limit = 64) WHERE email IS NOT NULL
"""


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0004_guests'),
        ('catalog', '0007_after_the_sale'),
        ('coupons', '0001_initial'),
        ('inventory', '0002_who_gets_to_buy'),
        ('orders', '0011_ship_date_changes'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RunSQL([FOLD], 'DROP FUNCTION orders_search_fold'),
        migrations.RunSQL([SPELLINGS], 'DROP FUNCTION orders_search_spellings'),
        migrations.RunSQL([TEXT], 'DROP FUNCTION orders_search_text'),
        migrations.RunSQL([FRAGMENTS], 'DROP FUNCTION orders_search_fragments'),
        migrations.RunSQL([KEYS], 'DROP FUNCTION orders_search_keys'),
        migrations.RunSQL([ACCOUNTS], 'DROP INDEX account_search'),
        migrations.CreateModel(
            name='StaffNote',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('request_id', models.CharField(blank=True, max_length=255)),
                ('request_digest', models.CharField(blank=True, max_length=32)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.CharField(max_length=254)),
                ('text', models.TextField()),
            ],
            options={
                'ordering': ['id'],
                'abstract': False,
                'default_permissions': (),
            },
        ),
        migrations.AddIndex(
            model_name='order',
            index=django.contrib.postgres.indexes.GinIndex(orders.search.keys.Keys(orders.search.keys.OrderText('id', 'email', 'address'), 'id'), condition=models.Q(('status', 'pending'), _negated=True), gin_pending_list_limit=64, name='order_search'),
        ),
        migrations.AddIndex(
            model_name='orderline',
            index=django.contrib.postgres.indexes.GinIndex(orders.search.keys.Keys(orders.search.keys.Fold('sku'), 'order_id'), gin_pending_list_limit=64, name='line_search'),
        ),
        migrations.AddIndex(
            model_name='shipment',
            index=django.contrib.postgres.indexes.GinIndex(orders.search.keys.Keys(orders.search.keys.Spellings('tracking_number'), 'order_id'), gin_pending_list_limit=64, name='parcel_search'),
        ),
        migrations.AddField(
            model_name='staffnote',
            name='order',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='orders.order'),
        ),
        migrations.AddConstraint(
            model_name='staffnote',
            constraint=models.UniqueConstraint(fields=('order', 'request_id'), name='one_staffnote_per_request'),
        ),
    ]
