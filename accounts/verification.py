"""Whose an e-mail address is, and whether its account has proved that."""

from collections.abc import Collection

from allauth.account.models import EmailAddress
from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import HttpRequest

from accounts.models import ConfirmedElsewhere, User

_CONFIRMED_HERE = "confirmed_address_id"


def verified_addresses(user_ids: Collection[int]) -> QuerySet[EmailAddress]:
    return EmailAddress.objects.filter(user__in=user_ids, verified=True, email=F("user__email"))


def has_verified_address(user_field: str) -> Exists:
    """For a query whose rows name a user in this field."""
    own = EmailAddress.objects.filter(user=OuterRef(user_field))
    return Exists(own.filter(verified=True, email=F("user__email")))


def is_verified(user: User) -> bool:
    return bool(verified_addresses([user.pk]).exists())


def owned_addresses(user: User) -> QuerySet[EmailAddress]:
    """The account's address, if whoever can sign in is known to read its mail as well."""
    return owned_addresses_of([user.pk])


def owned_addresses_of(user_ids: Collection[int]) -> QuerySet[EmailAddress]:
    return verified_addresses(user_ids).filter(confirmedelsewhere=None)


def owns_address(user: User) -> bool:
    return bool(owned_addresses(user).exists())


def is_confirmed_elsewhere(user: User) -> bool:
    return ConfirmedElsewhere.objects.filter(address__user=user).exists()


def note_confirmed_elsewhere(request: HttpRequest, address: EmailAddress) -> None:
    ConfirmedElsewhere.objects.get_or_create(address=address)
    request.session[_CONFIRMED_HERE] = address.pk


def finish_confirming(request: HttpRequest, user: User) -> None:
    """A sign-in from the session that opened the link shows that one person has both."""
    if address_id := request.session.pop(_CONFIRMED_HERE, None):
        ConfirmedElsewhere.objects.filter(address=address_id, address__user=user).delete()


def is_email_taken(email: str, *, by_other_than: User) -> bool:
    """An address that somebody is only changing to is not theirs yet."""
    others = User.objects.exclude(pk=by_other_than.pk)
    return (
        others.filter(email=email).exists()
        or others.filter(emailaddress__email=email, emailaddress__verified=True).exists()
    )


def is_staff_address(email: str) -> bool:
    return User.objects.filter(email=email.lower(), is_staff=True, is_active=True).exists()
