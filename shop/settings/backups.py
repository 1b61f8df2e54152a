"""Where the nightly backups go, when, and for how long."""

import re
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from shop.settings.environment import env, whole_number
from shop.settings.services import SHOP_DATA_DIR, SHOP_EMBEDDED_POSTGRES
from shop.settings.uploads import MEDIA_ROOT


def _place(given: str) -> str:
    if given.lower() in {"off", "false", "no", "0"}:
        return ""
    if given.lower() in {"on", "true", "yes", "1"}:
        return str(SHOP_DATA_DIR / "backups")
    if bucket := re.fullmatch(r"s3://([\w.-]+)(/[\w-][\w.-]*)*/?", given):
        if bucket[1] == env.str("SHOP_S3_BUCKET", ""):
            raise ImproperlyConfigured(
                "SHOP_BACKUPS needs a bucket of its own, since that of the uploads may be public."
            )
        return given.rstrip("/")
    if not (folder := Path(given).expanduser()).is_absolute():
        raise ImproperlyConfigured(
            f"SHOP_BACKUPS must be on, off, a folder's full path or s3://bucket, not {given!r}."
        )
    for taken in [MEDIA_ROOT, SHOP_DATA_DIR / "postgres", SHOP_BACKUP_WORK_DIR]:
        if folder.resolve().is_relative_to(taken.resolve()):
            raise ImproperlyConfigured(f"SHOP_BACKUPS must be outside {taken}.")
    return str(folder)


SHOP_BACKUP_WORK_DIR = SHOP_DATA_DIR / "backup-work"
# Empty if there are none. An outside database has backups of its own, as a rule, and the data
# folder of its workers may not outlast them.
SHOP_BACKUPS = _place(
    env.str("SHOP_BACKUPS", "").strip() or ("on" if SHOP_EMBEDDED_POSTGRES else "off")
)
SHOP_BACKUP_DAYS = whole_number("SHOP_BACKUP_DAYS", 14)
SHOP_BACKUP_HOUR = whole_number("SHOP_BACKUP_HOUR", 4, minimum=0)
if SHOP_BACKUP_HOUR > 23:
    raise ImproperlyConfigured(f"SHOP_BACKUP_HOUR must be from 0 to 23, not {SHOP_BACKUP_HOUR}.")
SHOP_BACKUP_DATABASE_URL = env.str("SHOP_BACKUP_DATABASE_URL", "")
SHOP_BACKUP_S3 = {
    "endpoint_url": env.str("SHOP_BACKUP_S3_ENDPOINT_URL", "")
    or env.str("SHOP_S3_ENDPOINT_URL", ""),
    "region_name": env.str("SHOP_BACKUP_S3_REGION", "") or env.str("SHOP_S3_REGION", ""),
    "access_key": env.str("SHOP_BACKUP_S3_ACCESS_KEY", "") or env.str("SHOP_S3_ACCESS_KEY", ""),
    "secret_key": env.str("SHOP_BACKUP_S3_SECRET_KEY", "") or env.str("SHOP_S3_SECRET_KEY", ""),
}
