"""Who is looking at a product page, and what on it is their own."""

from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.db import DEFAULT_DB_ALIAS, connection
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User
from accounts.session_store import SessionStore
from catalog.models import Product
from core.shared_pages import has_own_middleware
from storefront.sharing import is_shared

# In the model's order, which `from_db` expects. The others are read if anything asks for them.
_USER_FIELDS = ["id", "password", "rehashed", "email", "is_active", "is_staff"]
# The crowd's most frequent query. As four queries of the ORM it took half of the page's time.
_VIEWER = f"""
    SELECT
        (SELECT session_data FROM django_session
            WHERE session_key = %(session)s AND expire_date > %(now)s),
        (SELECT COALESCE(SUM(quantity), 0) FROM orders_cartline WHERE customer_id = %(user)s),
        ARRAY(
            SELECT target_type FROM likes_like
            WHERE user_id = %(user)s
            AND (target_type, target_id) IN (('product', %(product)s), ('brand', %(brand)s))
        ),
        (SELECT like_count FROM catalog_product WHERE id = %(product)s),
        EXISTS(SELECT FROM orders_order WHERE customer_id = %(user)s),
        {", ".join(_USER_FIELDS)}
    FROM accounts_user WHERE id = %(user)s
"""

# Whom each session named last time. It is only a guess, which the session itself then confirms.
_likely_user: dict[str | None, int] = {}
_MOST_GUESSES = 10_000


@dataclass(frozen=True)
class Viewer:
    cart_size: int
    liked: set[str]
    # Read with the likes, because the cached product may be older than the viewer's own like.
    like_count: int
    has_orders: bool


class _Found(NamedTuple):
    user: User
    viewer: Viewer
    session_data: str | None


def read_viewer(request: HttpRequest, product: Product) -> Viewer | None:
    """None unless they are signed in. Call it before using `request.user`, which it fills in."""
    if is_shared(request):
        return None
    if has_own_middleware() or not isinstance(request.session, SessionStore):
        found = _read(request.user.pk, product)
    else:
        found = _read_by_session(request.session, product)
        if found and _is_plainly_signed_in(request.session, found.user):
            request.user = found.user
    return found.viewer if found and request.user.pk == found.user.pk else None


def _read_by_session(session: SessionStore, product: Product) -> _Found | None:
    """Someone who reloads the page is read in the same query as their session."""
    key = session.session_key
    if found := _read(_likely_user.pop(key, None), product, session_key=key):
        session.prefetched = found.session_data
    if (user_id := int(session.get(auth.SESSION_KEY, 0))) == 0:
        return None
    if len(_likely_user) >= _MOST_GUESSES:
        _likely_user.clear()
    _likely_user[key] = user_id
    return found if found and found.user.pk == user_id else _read(user_id, product)


def _read(user_id: int | None, product: Product, session_key: str | None = None) -> _Found | None:
    if user_id is None:
        return None
    wanted = {"user": user_id, "product": product.pk, "brand": product.brand_id or 0}
    with connection.cursor() as cursor:
        cursor.execute(_VIEWER, wanted | {"session": session_key, "now": timezone.now()})
        if (row := cursor.fetchone()) is None:
            return None
    session_data, cart_size, liked, like_count, has_orders, *values = row
    user = User.from_db(DEFAULT_DB_ALIAS, _USER_FIELDS, values)
    return _Found(user, Viewer(cart_size, set(liked), like_count or 0, has_orders), session_data)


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
