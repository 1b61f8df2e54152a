"""Django and allauth announce every way of signing in and of verifying an address by a signal."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.guests import guest_of
from accounts.models import User
from orders.cart.guest_accounts import join_guest_orders, take_over_cart

# Both work after the commit, because their caller may hold the account's lock, which comes later
# in the lock order. A failure is logged and stops no sign-in; the next one makes up for it.


@receiver(user_logged_in)
def bring_guest_along(request: HttpRequest, user: User, **kwargs: Any) -> None:
    def bring() -> None:
        if guest := guest_of(request):
            take_over_cart(account=user, guest=guest)
        join_guest_orders(account=user)

    transaction.on_commit(bring, robust=True)


@receiver(email_confirmed)
def join_orders_of_address(email_address: EmailAddress, **kwargs: Any) -> None:
    transaction.on_commit(
        lambda: join_guest_orders(account=email_address.user, unpaid_too=True), robust=True
    )
