import hashlib
import secrets

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import ApiKey, User

PREFIX = "rck_"


def issue_key(key: ApiKey) -> str:
    """Save `key` with a new secret, and return the secret. It cannot be read again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    key.hint, key.digest = secret[:10], _digest(secret)
    key.save()
    return secret


def revoke_keys(keys: QuerySet[ApiKey]) -> int:
    return keys.filter(revoked_at=None).update(revoked_at=timezone.now())


def owner_of(secret: str) -> User | None:
    keys = ApiKey.objects.filter(digest=_digest(secret), revoked_at=None, user__is_active=True)
    key = keys.select_related("user").first()
    return key.user if key else None


def _digest(secret: str) -> str:
    # 256 random bits need no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
