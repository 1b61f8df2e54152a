from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from operations.runtime.folders import DataFolder
from shop.settings.environment import env, switch, whole_number
from shop.settings.selling import SHOP_URL, served_url

_LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

SECRET_KEY = env.str("SECRET_KEY", "") or DataFolder.from_environment().secret_key()
SECRET_KEY_FALLBACKS = env.list("SECRET_KEY_FALLBACKS", default=[])
DEBUG = switch("DEBUG", default=False)

_site = urlsplit(SHOP_URL)
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=[_site.hostname or "", *_LOCAL_HOSTS])
CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}"]

public_hosts = [h for h in ALLOWED_HOSTS if h not in _LOCAL_HOSTS and not h.endswith(".localhost")]
if public_hosts and not env.str("SHOP_GATEWAY", ""):
    raise ImproperlyConfigured(
        f"The shop answers as {public_hosts[0]}, so set SHOP_GATEWAY. The sandbox gives goods away."
    )

SHOP_PROXY_COUNT = whole_number("SHOP_PROXY_COUNT", 0, minimum=0)
if served_url == SHOP_URL:  # Caddy is one.
    SHOP_PROXY_COUNT = max(SHOP_PROXY_COUNT, 1)
if SHOP_PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

if _site.scheme == "https":
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    # These would bind other sites under the merchant's domain, which is not ours to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CORS_ALLOWED_ORIGINS = env.list("SHOP_CORS_ORIGINS", default=[])
CORS_URLS_REGEX = r"^/(api|_allauth/app)/"
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "if-none-match",
    "proof-of-work",
    "x-session-token",
]
CORS_EXPOSE_HEADERS = ["etag", "retry-after", "x-request-id"]

# A product's admin form has about twenty fields for each of up to 2,048 variants.
DATA_UPLOAD_MAX_MEMORY_SIZE = 3 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000
SHOP_BODY_SECONDS = whole_number("SHOP_BODY_SECONDS", 10)
