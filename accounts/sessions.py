"""Whose sessions these are, in one statement for a whole batch of requests.

The session and the account are read every time, so a sign-out, a new password, a closed account
and an erasure take effect at once. Only the checking of their signatures is remembered.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import MiddlewareNotUsed
from django.db import DEFAULT_DB_ALIAS, connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject

from accounts.models import User
from accounts.session_store import SessionStore
from core.shared_pages import has_own_middleware

_USER_FIELDS = [field.attname for field in User._meta.concrete_fields]
_READ = f"""
    SELECT session_key, session_data, {", ".join(_USER_FIELDS)}
    FROM unnest(%s::text[], %s::bigint[]) AS asked (session_key, user_id)
    JOIN django_session USING (session_key)
    LEFT JOIN accounts_user ON id = user_id
    WHERE expire_date > %s
"""
_MOST_KNOWN = 10_000


@dataclass(slots=True)
class _Known:
    """A session as it was last read."""

    text: str
    user_id: int | None
    accepted: list[Any] | None = None  # The account's row, when the session last matched it.


_known: dict[str, _Known] = {}


def identify(requests: Sequence[HttpRequest]) -> list[bool]:
    """Give a `user`, and a `session` to read, to requests that no middleware has seen.

    False for those that only Django can settle, such as a session that it will now end.
    """
    bare = [request for request in requests if not hasattr(request, "user")]
    if bare and SessionStore.__module__ == settings.SESSION_ENGINE:
        keys = [request.COOKIES.get(settings.SESSION_COOKIE_NAME, "") for request in bare]
        found = _read({key for key in keys if key.isalnum()})
        for request, key in zip(bare, keys, strict=True):
            _fill_in(request, key, *found.get(key, (None, [])))
    return [hasattr(request, "user") for request in requests]


def read_user_with_session(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A middleware, after Django's own, which reads the two one after the other."""
    if has_own_middleware():
        raise MiddlewareNotUsed("The shop's own middleware may sign people in.")

    def middleware(request: HttpRequest) -> HttpResponse:
        user: Any = SimpleLazyObject(lambda: _user_of(request) or auth.get_user(request))
        request.user = user
        return get_response(request)

    return middleware


def _user_of(request: HttpRequest) -> User | None:
    session = request.session
    key = session.session_key or ""
    if type(session) is not SessionStore or session.accessed or not key.isalnum():
        return None
    known, row = _read({key}).get(key, (None, []))
    if known is None:
        return None
    session.prefetched, session.accessed = known.text, True  # So the answer varies by cookie.
    return _signed_in(session, known, row)


def _read(keys: Collection[str], *, again: bool = True) -> dict[str, tuple[_Known, list[Any]]]:
    """A session names its user in signed text, so one that is new here takes a second reading."""
    if not keys:
        return {}
    user_ids = [known.user_id if (known := _known.get(key)) else None for key in keys]
    with connection.cursor() as cursor:
        cursor.execute(_READ, [list(keys), user_ids, timezone.now()])
        found = {key: (_know(key, text), row) for key, text, *row in cursor.fetchall()}
    unread = [key for key, (known, row) in found.items() if known.user_id != row[0]]
    return found | _read(unread, again=False) if again else found


def _know(key: str, text: str) -> _Known:
    if (known := _known.get(key)) is None or known.text != text:
        if len(_known) >= _MOST_KNOWN:
            _known.clear()
        user_id = SessionStore().decode(text).get(auth.SESSION_KEY)
        known = _known[key] = _Known(text, int(user_id) if user_id else None)
    return known


def _fill_in(request: HttpRequest, key: str, known: _Known | None, row: list[Any]) -> None:
    request.session = session = SessionStore(key if known else None)
    session.prefetched = known.text if known else None
    if known is None or known.user_id is None:
        request.user = AnonymousUser()
    elif user := _signed_in(session, known, row):
        request.user = user


def _signed_in(session: SessionStore, known: _Known, row: list[Any]) -> User | None:
    if known.user_id is None or known.user_id != row[0]:
        return None
    user = User.from_db(DEFAULT_DB_ALIAS, _USER_FIELDS, row)
    if known.accepted != row and not _is_plainly_signed_in(session, user):
        return None
    known.accepted = row
    return user


def _is_plainly_signed_in(session: SessionStore, user: User) -> bool:
    """Whether `auth.get_user` would read this row and accept it. It decides all other cases."""
    path = session.get(auth.BACKEND_SESSION_KEY)
    if path not in settings.AUTHENTICATION_BACKENDS:
        return False
    backend = auth.load_backend(path)
    return (
        isinstance(backend, ModelBackend)
        and type(backend).get_user is ModelBackend.get_user
        and backend.user_can_authenticate(user)
        and constant_time_compare(
            session.get(auth.HASH_SESSION_KEY, ""), user.get_session_auth_hash()
        )
    )
