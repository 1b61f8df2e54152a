"""Whether the shop's parts are fit to sell. The dashboard and a drop's check both ask here."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from core.sweeps import last_beat
from orders.models import ShippingMethod


def has_real_gateway() -> bool:
    return bool(settings.SHOP_GATEWAY != "sandbox") and not has_test_keys()


def has_test_keys() -> bool:
    keys = {"stripe": settings.STRIPE_SECRET_KEY, "toss": settings.TOSS_SECRET_KEY}
    return bool(keys.get(settings.SHOP_GATEWAY, "").startswith(("sk_test_", "rk_test_", "test_")))


def has_shipping_method() -> bool:
    return ShippingMethod.objects.exists()


def is_worker_silent() -> bool:
    return (heard_at := last_beat()) is None or heard_at < a_few_sweeps_ago()


def a_few_sweeps_ago() -> datetime:
    """A few sweeps may be missed before anything is wrong."""
    return timezone.now() - timedelta(seconds=3 * settings.SHOP_SWEEP_SECONDS + 15)
