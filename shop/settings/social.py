"""Sign-in providers. Each is switched on by its keys, and with none allauth's app is not loaded."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from shop.settings.environment import env

_OPTIONS: dict[str, dict[str, Any]] = {
    "google": {"SCOPE": ["openid", "email"], "OAUTH_PKCE_ENABLED": True},
    "kakao": {},
    "naver": {},
}


def _keys_of(provider: str) -> dict[str, str] | None:
    names = [f"SHOP_{provider.upper()}_CLIENT_{part}" for part in ["ID", "SECRET"]]
    client_id, secret = (env.str(name, "").strip() for name in names)
    if bool(client_id) != bool(secret):
        raise ImproperlyConfigured(f"Set both {names[0]} and {names[1]}, or neither.")
    return {"client_id": client_id, "secret": secret} if client_id else None


SOCIALACCOUNT_PROVIDERS = {
    provider: {**options, "APP": keys}
    for provider, options in _OPTIONS.items()
    if (keys := _keys_of(provider))
}
SOCIALACCOUNT_ADAPTER = "branding.social.SocialAccountAdapter"
SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
