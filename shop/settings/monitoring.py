"""Logs, metrics and error reports."""

import re
from importlib.util import find_spec

from django.core.exceptions import ImproperlyConfigured

from shop.settings.environment import env

SHOP_METRICS_TOKEN = env.str("SHOP_METRICS_TOKEN", "")

SENTRY_DSN = env.str("SENTRY_DSN", "").strip()
if SENTRY_DSN and not re.fullmatch(r"https?://[\w:-]+@[^\s/@]+(/\S+)?/[0-9]+", SENTRY_DSN):
    raise ImproperlyConfigured("SENTRY_DSN must look like https://KEY@HOST/PROJECT_NUMBER.")
if SENTRY_DSN and not find_spec("sentry_sdk"):
    raise ImproperlyConfigured(
        "SENTRY_DSN is set, but sentry-sdk is not installed. Install Rushcart with its `sentry`"
        " extra, as in: pip install '.[sentry]'"
    )
# It goes first, because the log's filter takes the request off a record and fills in its message.
_sentry = {"sentry": {"()": "shop.sentry.SentryHandler", "dsn": SENTRY_DSN}} if SENTRY_DSN else {}

_format = env.str("SHOP_LOG_FORMAT", "").lower() or "json"
_level = env.str("SHOP_LOG_LEVEL", "").upper() or "WARNING"
if _format not in {"json", "text"}:
    raise ImproperlyConfigured(f"SHOP_LOG_FORMAT must be json or text, not {_format!r}.")
if _level not in {"DEBUG", "INFO", "WARNING", "ERROR"}:
    raise ImproperlyConfigured("SHOP_LOG_LEVEL must be debug, info, warning or error.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"request": {"()": "shop.logs.RequestContext"}},
    "formatters": {
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(message)s %(request_id)s",
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": "time",
        },
        "text": {"format": "%(asctime)s %(levelname)s %(name)s %(request_id)s %(message)s"},
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": _format, "filters": ["request"]},
        **_sentry,
    },
    "root": {"handlers": [*_sentry, "stderr"], "level": _level},
    "loggers": {
        "django": {"handlers": [], "level": _level},
        # A warning for each refusal would be most of the log, and much of the work, in a rush.
        "django.request": {"level": "ERROR"},
        # Below this level they log URLs and bodies, which can hold secrets.
        **{
            name: {"level": "WARNING"}
            for name in ["botocore", "httpx", "httpcore", "stripe", "urllib3"]
        },
        "redis_lock": {"level": "ERROR"},
    },
}
