"""Tells whether a backup was made under a SECRET_KEY that this shop has."""

from collections.abc import Iterable

from django.conf import settings
from django.utils.crypto import salted_hmac

WITHOUT_THE_KEY = (
    "Without it, people who unsubscribed since are subscribed again, erased people return to the "
    "mailing lists, authenticators stop working, and so do sign-ins and the links in sent mail."
)


def key_mark(key: str | None = None) -> str:
    return "key-" + salted_hmac("backup", "", key, algorithm="sha256").hexdigest()[:16]


def has_keys(marks: Iterable[str]) -> bool:
    return set(marks) <= set(map(key_mark, [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]))
