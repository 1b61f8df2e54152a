"""Telling whose sessions a batch of requests have, without the middleware."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client, RequestFactory
from django.utils import timezone

from accounts.models import User
from accounts.sessions import identify
from shop.testing.factories import make_customers
from tests.support.database import statements


def key_of(customer):
    client = Client()
    client.force_login(customer)
    return client.session.session_key


def who(*keys):
    requests = [RequestFactory().get("/", HTTP_COOKIE=f"sessionid={key}") for key in keys]
    settled = zip(requests, identify(requests), strict=True)
    return [request.user.pk if is_settled else "ask Django" for request, is_settled in settled]


def test_known_sessions_take_one_statement_and_new_ones_two():
    crowd = make_customers(3)
    keys = [*map(key_of, crowd), "unknown0unknown", "\0", ""]
    for expected in [2, 1]:
        with statements() as sql:
            assert who(*keys) == [*(each.pk for each in crowd), None, None, None]
        assert len(sql) == expected


endings = pytest.mark.parametrize(
    ("end", "then"),
    [
        (lambda: Session.objects.all().delete(), None),
        (lambda: Session.objects.update(expire_date=timezone.now()), None),
        (lambda: User.objects.update(password="another"), "ask Django"),
        (lambda: User.objects.update(is_active=False), "ask Django"),
        (lambda: User.objects.all().delete(), "ask Django"),
    ],
)


@endings
def test_whatever_ends_a_known_session_counts_at_once(customer, end, then):
    key = key_of(customer)
    assert who(key) == who(key) == [customer.pk]
    end()
    assert who(key) == [then]


@endings
def test_a_page_reads_a_known_session_with_its_account_until_it_ends(client, customer, end, then):
    client.force_login(customer)
    client.get("/likes/")
    with statements() as sql:
        assert client.get("/likes/").status_code == 200
    assert len([each for each in sql if "django_session" in each or "accounts_user" in each]) == 1
    end()
    assert client.get("/likes/").url == "/accounts/login/?next=/likes/"
