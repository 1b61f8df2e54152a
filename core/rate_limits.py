"""Request counting that is atomic, and lets everyone through when Redis is down."""

from typing import Any

from django.conf import settings

from core.errors import Throttled
from core.redis import try_redis

_WINDOW_SECONDS = 60

# Returns the seconds to wait, or 0. One script, so parallel requests cannot share a count.
_COUNT_REQUEST = """
local count = redis.call('INCR', KEYS[1])
redis.call('EXPIRE', KEYS[1], ARGV[2], 'NX')
if count <= tonumber(ARGV[1]) then return 0 end
return math.max(1, redis.call('TTL', KEYS[1]))
"""


def count_request(*, scope: str, client: str) -> None:
    """Count one request against the rate named `scope`; raise `Throttled` past it."""
    if not settings.SHOP_RATE_LIMITS:
        return
    key, limit = f"rate:{scope}:{client}", settings.SHOP_REQUEST_RATES[scope]
    wait: Any = try_redis(
        lambda redis: redis.eval(_COUNT_REQUEST, 1, key, limit, _WINDOW_SECONDS), otherwise=0
    )
    if wait:
        raise Throttled(retry_after=wait)
