import re
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from babel.numbers import is_currency
from django.core.exceptions import ImproperlyConfigured

from operations.runtime.folders import DataFolder
from shop.settings.environment import (
    env,
    host_names,
    named_urls,
    switch,
    whole_number,
    whole_number_or_never,
)

SHOP_NAME = env.str("SHOP_NAME", "Rushcart")
# Where buyers reach the shop: links in e-mails and a gateway's way back start with it.
# `up --domain` leaves it in the data folder, for commands that are run in another terminal.
served_url = DataFolder.from_environment().served_url()
SHOP_URL = (env.str("SHOP_URL", "") or served_url or "http://127.0.0.1:8000").rstrip("/")
if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?", SHOP_URL):
    raise ImproperlyConfigured(f"SHOP_URL must look like https://example.com, not {SHOP_URL!r}.")

SHOP_CURRENCY = env.str("SHOP_CURRENCY", "USD").upper()
if not is_currency(SHOP_CURRENCY):
    raise ImproperlyConfigured(f"SHOP_CURRENCY must be an ISO 4217 code, not {SHOP_CURRENCY!r}.")
_decimals = env.str("SHOP_CURRENCY_DECIMALS", "").strip()
if not re.fullmatch("[0-4]?", _decimals):
    raise ImproperlyConfigured(f"SHOP_CURRENCY_DECIMALS must be from 0 to 4, not {_decimals!r}.")
SHOP_CURRENCY_DECIMALS = int(_decimals) if _decimals else None

TIME_ZONE = env.str("SHOP_TIME_ZONE", "UTC")
try:
    ZoneInfo(TIME_ZONE)
except (ZoneInfoNotFoundError, ValueError, OSError):
    raise ImproperlyConfigured(
        f"SHOP_TIME_ZONE must be a name such as Europe/Berlin, not {TIME_ZONE!r}."
    ) from None

SHOP_HOLD_SECONDS = whole_number("SHOP_HOLD_SECONDS", 600)
SHOP_PAYMENT_GRACE_SECONDS = whole_number("SHOP_PAYMENT_GRACE_SECONDS", 300)
SHOP_SWEEP_SECONDS = whole_number("SHOP_SWEEP_SECONDS", 5)
SHOP_ADMISSION_SECONDS = whole_number("SHOP_ADMISSION_SECONDS", 300)
SHOP_QUEUE_OUTAGE_SECONDS = whole_number_or_never("SHOP_QUEUE_OUTAGE_SECONDS", "never")
SHOP_REMINDER_SECONDS = whole_number("SHOP_REMINDER_SECONDS", 900)
SHOP_CATALOG_CACHE_SECONDS = 1
SHOP_COUNT_DEMAND = switch("SHOP_COUNT_DEMAND", default=True)

SHOP_STOCK_STRATEGY = env.str("SHOP_STOCK_STRATEGY", "row_lock")
SHOP_ORDER_BATCH = whole_number("SHOP_ORDER_BATCH", 200)
SHOP_ORDER_RULES = [
    path.strip() for path in env.list("SHOP_ORDER_RULES", default=[]) if path.strip()
]
SHOP_PRICE_RULES = [
    path.strip() for path in env.list("SHOP_PRICE_RULES", default=[]) if path.strip()
]
# The currencies of the EU and the EEA, whose law asks for it beside a reduced price.
_EUROPEAN = {"EUR", "BGN", "CZK", "DKK", "HUF", "ISK", "NOK", "PLN", "RON", "SEK"}
SHOP_SHOW_LOWEST_PRICE = switch("SHOP_SHOW_LOWEST_PRICE", default=SHOP_CURRENCY in _EUROPEAN)
SHOP_SHIPPING_CALCULATOR = env.str("SHOP_SHIPPING_CALCULATOR", "").strip()
SHOP_TAX_CALCULATOR = env.str("SHOP_TAX_CALCULATOR", "").strip()
SHOP_INVOICES = switch("SHOP_INVOICES", default=False)
SHOP_STRICT_ADDRESSES = switch("SHOP_STRICT_ADDRESSES", default=False)
SHOP_LOCK_WAIT_SECONDS = whole_number("SHOP_LOCK_WAIT_SECONDS", 3)
SHOP_POOL_WAIT_SECONDS = whole_number("SHOP_POOL_WAIT_SECONDS", 10)
# Past this many requests waiting for a connection or for one row, a process answers 503 at once.
SHOP_POOL_QUEUE = whole_number("SHOP_POOL_QUEUE", 400)
SHOP_TUNE_SCHEDULER = switch("SHOP_TUNE_SCHEDULER", default=True)
SHOP_BUYERS_PER_ROW = whole_number("SHOP_BUYERS_PER_ROW", 2)
SHOP_TRANSACTION_SECONDS = whole_number("SHOP_TRANSACTION_SECONDS", 40)

SHOP_RATE_LIMITS = switch("SHOP_RATE_LIMITS", default=True)
SHOP_CAP_UNPAID_ORDERS = switch("SHOP_CAP_UNPAID_ORDERS", default=True)
SHOP_MAX_UNPAID_ORDERS = whole_number("SHOP_MAX_UNPAID_ORDERS", 10)
SHOP_MAX_PAYMENT_ATTEMPTS = whole_number("SHOP_MAX_PAYMENT_ATTEMPTS", 10)

SHOP_PROOF_OF_WORK = [
    name.strip() for name in env.list("SHOP_PROOF_OF_WORK", default=[]) if name.strip()
]
if _unknown := set(SHOP_PROOF_OF_WORK) - {"join", "enter", "signup"}:
    raise ImproperlyConfigured(
        f"SHOP_PROOF_OF_WORK may list join, enter and signup, not {min(_unknown)!r}."
    )
SHOP_PROOF_OF_WORK_COST = whole_number("SHOP_PROOF_OF_WORK_COST", 5000)


SHOP_STOREFRONT = switch("SHOP_STOREFRONT", default=True)

# By kind of page, where buyers' links lead in the shop's own front end. See `core.frontend`.
SHOP_FRONTEND_URLS = named_urls("SHOP_FRONTEND_URLS")

# Where a buyer sees an order. A headless shop names its own page, with {order} for the id.
SHOP_ORDER_URL = env.str("SHOP_ORDER_URL", SHOP_URL + "/orders/{order}/" if SHOP_STOREFRONT else "")

# None leaves the choice to `core.shared_pages.shared_seconds`.
SHOP_PAGE_CACHE_SECONDS = (
    whole_number("SHOP_PAGE_CACHE_SECONDS", 0, minimum=0)
    if env.str("SHOP_PAGE_CACHE_SECONDS", "").strip()
    else None
)

# Other sites whose scripts, styles, fonts and players the storefront may load.
SHOP_CONTENT_HOSTS = host_names("SHOP_CONTENT_HOSTS")
