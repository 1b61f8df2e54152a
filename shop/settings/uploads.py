"""Where uploaded pictures are kept: in the data folder, or in an S3-compatible bucket."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from shop.settings.environment import env
from shop.settings.services import SHOP_DATA_DIR

MEDIA_ROOT = SHOP_DATA_DIR / "uploads"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

if _bucket := env.str("SHOP_S3_BUCKET", ""):
    from botocore.config import Config as _Config

    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": env.str("SHOP_S3_ENDPOINT_URL", "") or None,
            "region_name": env.str("SHOP_S3_REGION", "") or None,
            "access_key": env.str("SHOP_S3_ACCESS_KEY", "") or None,
            "secret_key": env.str("SHOP_S3_SECRET_KEY", "") or None,
            "object_parameters": {"CacheControl": "public, max-age=31536000, immutable"},
            "client_config": _Config(
                # By default, a silent bucket would hold a thread for five minutes.
                connect_timeout=3,
                read_timeout=10,
                retries={"total_max_attempts": 2},
                # Many other makers' servers refuse the checksums that Amazon's client adds.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        },
    }

# Where browsers get uploads, if not from the shop: a CDN, or the bucket's public address.
SHOP_UPLOADS_URL = env.str("SHOP_UPLOADS_URL", "").strip()
if SHOP_UPLOADS_URL:
    if not SHOP_UPLOADS_URL.startswith(("http://", "https://")):
        raise ImproperlyConfigured("SHOP_UPLOADS_URL must start with https:// or http://.")
    SHOP_UPLOADS_URL = SHOP_UPLOADS_URL.rstrip("/") + "/"
