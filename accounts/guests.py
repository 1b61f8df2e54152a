"""Buyers without an account. A guest is a user with no e-mail address and no password.

A guest is never signed in. A browser's session, or an app's token, only names one, so Django and
allauth see an anonymous visitor, who can go on to sign in or up.
"""

from datetime import datetime, timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core import signing
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.errors import AccountRequired
from accounts.models import User

TOKEN_PREFIX = "rcg_"
IDLE_AFTER = timedelta(days=30)

SESSION_KEY = "guest_id"
_NOTE_VISIT_EVERY = timedelta(days=1)
_SALT = "guest-token"


def create_guest() -> User:
    now = timezone.now()
    return User.objects.create(
        email=None, password=UNUSABLE_PASSWORD_PREFIX, date_joined=now, last_login=now
    )


def idle_guests() -> QuerySet[User]:
    return User.objects.filter(email=None, last_login__lt=_idle_before())


def require_account(customer: User) -> None:
    if customer.is_guest:
        raise AccountRequired


def token_for(guest: User) -> str:
    """Works for as long as the guest is not idle."""
    return TOKEN_PREFIX + signing.Signer(salt=_SALT, sep=".").sign(str(guest.pk))


def guest_with(token: str) -> User | None:
    try:
        guest_id = signing.Signer(salt=_SALT, sep=".").unsign(token.removeprefix(TOKEN_PREFIX))
    except signing.BadSignature:
        return None
    return _returning_guest(int(guest_id))


def start_guest_session(request: HttpRequest) -> User:
    guest = create_guest()
    if request.session.session_key:  # As at a sign-in: whoever knew the old key gains nothing.
        request.session.cycle_key()
    request.session[SESSION_KEY] = guest.pk
    return guest


def guest_id_in(request: HttpRequest) -> int | None:
    """The session keeps it after a sign-in, so that the guest's orders stay within reach."""
    guest_id: int | None = request.session.get(SESSION_KEY)
    return guest_id


def guest_of(request: HttpRequest) -> User | None:
    """The guest whom this request's session or token names."""
    if guest_id := guest_id_in(request):
        return _returning_guest(guest_id)
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    return guest_with(token) if token.startswith(TOKEN_PREFIX) else None


def shopper_id(request: HttpRequest) -> int | None:
    """Whose cart a page shows."""
    return request.user.pk or guest_id_in(request)


def _returning_guest(guest_id: int) -> User | None:
    guests = User.objects.filter(
        pk=guest_id, email=None, is_active=True, last_login__gte=_idle_before()
    )
    guest, now = next(iter(guests), None), timezone.now()
    if guest and guest.last_login and guest.last_login < now - _NOTE_VISIT_EVERY:
        guests.update(last_login=now)
    return guest


def _idle_before() -> datetime:
    return timezone.now() - IDLE_AFTER
