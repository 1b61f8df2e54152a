import re

from allauth.account.models import EmailAddress
from django.core import mail
from rest_framework.test import APIClient

from accounts.guests import create_guest, token_for
from shop.testing.factories import make_customer
from shop.testing.shopping import place
from tests.support.mail import send_all_mail

EMAIL = "kim@example.com"


def bearer(token):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")
    return client


def guest_client(guest=None):
    return bearer(token_for(guest or create_guest()))


def place_as_guest(*wanted, guest=None, email=EMAIL, **terms):
    return place(*wanted, customer=guest or create_guest(), email=email, **terms)


def verified_customer():
    user = make_customer()
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    return user


def mailed_link(to=EMAIL):
    """The path and query of the link in the newest mail."""
    send_all_mail()
    body = [message.body for message in mail.outbox if message.to == [to]][-1]
    return re.search(r"https?://[^/]+(/\S+)", body)[1]
