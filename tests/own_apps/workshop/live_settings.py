"""A shop in business. Nothing here exists, so a test that used any of it would fail."""

from club_settings import *  # noqa: F403

DATABASES = {"default": {"ENGINE": "core.postgres", "NAME": "live", "HOST": "/nonexistent"}}
STRIPE_SECRET_KEY = "sk_live_key"
SHOP_GATEWAY = "stripe"
