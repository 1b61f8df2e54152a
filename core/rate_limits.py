"""Atomic counting, in Redis.

While Redis is down, a `RateLimit` counts in PostgreSQL, so that guessing stays limited. The rates
of `count_request` are off then, since a write for every request would slow the shop more.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from core import expiring_values
from core.batching import Batcher
from core.errors import Throttled
from core.redis import try_redis
from core.visitors import visitor_address

# Returns each key's seconds to wait, or 0. One script, so parallel requests cannot share a count.
_ADD = """
local waits = {}
for i, key in ipairs(KEYS) do
  local limit, seconds = ARGV[2 * i], ARGV[2 * i + 1]
  waits[i] = 0
  if tonumber(redis.call('GET', key) or 0) >= tonumber(limit) then
    waits[i] = math.max(1, redis.call('TTL', key))
  elseif ARGV[1] == '1' then
    redis.call('INCR', key)
    redis.call('EXPIRE', key, seconds, 'NX')
  end
end
return waits
"""
_TAKE_BACK = """
if redis.call('DECR', KEYS[1]) <= 0 then redis.call('DEL', KEYS[1]) end
return 1
"""


@dataclass(frozen=True)
class RateLimit:
    """One client's count, which starts afresh `seconds` after its first entry."""

    scope: str
    client: str
    limit: int
    seconds: int = 60

    def add(self) -> None:
        """Count one more, or raise `Throttled` if the limit is used up."""
        if waits := _ask_redis([self]):
            _require_no_wait(*waits)
        elif not expiring_values.count(self.key, limit=self.limit, seconds=self.seconds):
            _require_no_wait(expiring_values.seconds_at_limit(self.key, self.limit) or 1)

    def check(self) -> None:
        """Raise `Throttled` if the limit is used up, and count nothing."""
        waits = _ask_redis([self], counting=False)
        _require_no_wait(*waits or [expiring_values.seconds_at_limit(self.key, self.limit)])

    def take_back(self) -> None:
        if not settings.SHOP_RATE_LIMITS:
            return
        if not try_redis(lambda redis: redis.eval(_TAKE_BACK, 1, self.key), otherwise=0):
            expiring_values.take_back(self.key)

    def clear(self) -> None:
        try_redis(lambda redis: redis.delete(self.key), otherwise=0)
        expiring_values.delete(self.key)

    @property
    def key(self) -> str:
        return f"rate:{self.scope}:{self.client}"


def _ask_redis(limits: Sequence[RateLimit], *, counting: bool = True) -> list[int] | None:
    """Each one's seconds to wait. None if Redis fails."""
    if not settings.SHOP_RATE_LIMITS:
        return [0] * len(limits)
    keys = [each.key for each in limits]
    rules = [figure for each in limits for figure in (each.limit, each.seconds)]
    return try_redis(
        lambda redis: redis.eval(_ADD, len(keys), *keys, int(counting), *rules), otherwise=None
    )


def count_in_redis(limits: Sequence[RateLimit]) -> list[int]:
    return (limits and _ask_redis(limits)) or [0] * len(limits)


def _require_no_wait(seconds: int) -> None:
    if seconds:
        raise Throttled(retry_after=seconds)


# Every API request is counted, so those of a crowd share a trip to Redis.
_requests: Batcher[RateLimit, int] = Batcher(count_in_redis, uses_database=False)


def count_request(*, scope: str, client: str) -> None:
    """Count one request against the rate named `scope`; raise `Throttled` past it."""
    _require_no_wait(_requests.submit(RateLimit(scope, client, settings.SHOP_REQUEST_RATES[scope])))


def write_limit(user_id: int) -> RateLimit:
    """What a customer's writes count against, for a caller who counts many at once."""
    return RateLimit("write", f"user:{user_id}", settings.SHOP_REQUEST_RATES["write"])


def address_limit(request: HttpRequest, scope: str) -> RateLimit:
    """The rate that `SHOP_ADDRESS_RATES` names `scope`, for everyone at this network address."""
    return RateLimit(
        scope, f"address:{client_network(request)}", settings.SHOP_ADDRESS_RATES[scope]
    )


def network_digest(request: HttpRequest) -> str:
    """What is stored in place of the client's network address. Only the key can test a guess."""
    network = client_network(request)
    return network and salted_hmac("network", network, algorithm="sha256").hexdigest()[:16]


def client_network(request: HttpRequest) -> str:
    """Whom a limit by address counts. One IPv6 subscriber can send from any of their /64."""
    address = visitor_address(request.META)
    if ":" in address:
        with suppress(ValueError):
            parsed = IPv6Address(address)
            return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
