"""Secrets that the shop must read again, encrypted so that a copy of the database hides them."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(encrypted: str) -> str:
    """Raises `InvalidToken` unless `SECRET_KEY`, or one of its fallbacks, encrypted it."""
    return _cipher().decrypt(encrypted).decode()


def _cipher() -> MultiFernet:
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    keys = [salted_hmac("stored-secret", "", each, algorithm="sha256") for each in secrets]
    return MultiFernet([Fernet(urlsafe_b64encode(key.digest())) for key in keys])
