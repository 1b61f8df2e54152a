"""Customers with a password, and some with a session, made by the code of the shop under test."""

import json
from typing import NamedTuple

from benchmarks.browser import COMPLETES_PAGES
from operations.runtime.scratch import ScratchShop

PASSWORD = "a long wait for the opening"

_MAKE_PEOPLE = """
import json
from uuid import uuid4
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import auth
from django.db import transaction
from django.utils.module_loading import import_string

User, SessionStore = auth.get_user_model(), import_string(settings.SESSION_ENGINE + ".SessionStore")
hashed = auth.hashers.make_password(password)
users = [User(email=uuid4().hex + "@example.com", password=hashed) for _ in range(count)]
User.objects.bulk_create(users)
EmailAddress.objects.bulk_create(
    EmailAddress(user=user, email=user.email, verified=True, primary=True) for user in users
)
sessions = [SessionStore() for _ in range(signed_in)]
with transaction.atomic():
    for user, session in zip(users, sessions):
        session[auth.SESSION_KEY] = str(user.pk)
        session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[-1]
        session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
        session.create()
cookies = [{settings.SESSION_COOKIE_NAME: session.session_key} for session in sessions]
print(json.dumps(list(zip([user.email for user in users], cookies + [{}] * count))))
"""


class Person(NamedTuple):
    email: str
    cookies: dict[str, str]


def make_people(shop: ScratchShop, count: int, *, signed_in: int) -> list[Person]:
    script = f"password, count, signed_in = {(PASSWORD, count, signed_in)!r}\n{_MAKE_PEOPLE}"
    printed = shop.manage("shell", "--verbosity", "0", "--command", script).stdout
    # Whoever has signed in has since seen a page, whose script has run.
    return [Person(email, jar and jar | COMPLETES_PAGES) for email, jar in json.loads(printed)]
