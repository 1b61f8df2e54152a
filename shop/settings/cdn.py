from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from shop.settings.environment import env

# Which CDN has been set up as docs/cdn.md says.
SHOP_CDN = env.str("SHOP_CDN", "").strip().lower()
if SHOP_CDN not in {"", "cloudflare", "cloudfront", "other"}:
    raise ImproperlyConfigured(
        f"SHOP_CDN must be cloudflare, cloudfront or other, not {SHOP_CDN!r}."
    )

SHOP_CDN_SECRET = env.str("SHOP_CDN_SECRET", "").strip()
if SHOP_CDN_SECRET and not (len(SHOP_CDN_SECRET) >= 16 and SHOP_CDN_SECRET.isascii()):
    raise ImproperlyConfigured("SHOP_CDN_SECRET must be at least 16 ASCII characters.")

# As published at https://www.cloudflare.com/ips/.
_PUBLISHED = """
    103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 104.16.0.0/13 104.24.0.0/14 108.162.192.0/18
    131.0.72.0/22 141.101.64.0/18 162.158.0.0/15 172.64.0.0/13 173.245.48.0/20 188.114.96.0/20
    190.93.240.0/20 197.234.240.0/22 198.41.128.0/17 2400:cb00::/32 2405:8100::/32 2405:b500::/32
    2606:4700::/32 2803:f800::/32 2a06:98c0::/29 2c0f:f248::/32
"""
_ranges = env.str("SHOP_CLOUDFLARE_RANGES", "").replace(",", " ").split() or _PUBLISHED.split()
try:
    SHOP_CLOUDFLARE_RANGES = [ip_network(each) for each in _ranges]
except ValueError as error:
    raise ImproperlyConfigured(
        f"SHOP_CLOUDFLARE_RANGES takes networks such as 104.16.0.0/13, but {error}."
    ) from None
