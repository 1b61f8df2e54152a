"""Staff confirm that it is them with their password or second step, never with a mailed code."""

from datetime import timedelta

import pytest
import time_machine
from allauth.account.models import EmailAddress
from django.utils import timezone

from accounts.models import User
from tests.accounts.buyers import PASSWORD, AppBuyer, PageBuyer

EMAIL, OTHER = "kim@example.com", "other@example.com"
PAGE, ROUTE = "/accounts/reauthenticate/", "auth/reauthenticate/code/"


@pytest.fixture(autouse=True)
def account(smtp):
    user = User.objects.create_user(EMAIL, PASSWORD)
    EmailAddress.objects.update_or_create(user=user, email=EMAIL, defaults={"verified": True})


def appoint():
    User.objects.update(is_staff=True)


def test_the_pages_offer_staff_no_code_and_mail_none(smtp):
    (person := PageBuyer()).sign_in(EMAIL)
    assert f"{PAGE}code/" in person.client.get(PAGE).text
    appoint()
    assert f"{PAGE}code/" not in person.client.get(PAGE).text
    assert person.client.post(f"{PAGE}code/", {"recipient": EMAIL})["Location"] == PAGE
    assert smtp.received == []


@pytest.mark.parametrize("is_staff", [False, True])
def test_the_page_refuses_a_code_that_was_mailed_before_the_appointment(smtp, is_staff):
    (person := PageBuyer()).sign_in(EMAIL)
    person.client.post(f"{PAGE}code/", {"recipient": EMAIL})
    User.objects.update(is_staff=is_staff)
    person.client.post(f"{PAGE}code/confirm/", {"code": smtp.code_for(EMAIL)})
    asked = person.client.post("/accounts/email/", {"email": OTHER, "action_add": ""})
    assert asked["Location"].startswith(PAGE) == is_staff


def test_an_app_offers_staff_no_code_and_refuses_one(smtp):
    (person := AppBuyer()).sign_in(EMAIL)

    def offered():
        return [flow["id"] for flow in person.change_to(OTHER).json()["data"]["flows"]]

    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert offered() == ["reauthenticate", "reauthenticate_by_code"]
        assert person.call("post", f"{ROUTE}request", email=EMAIL).status_code == 200
        appoint()
        body = {"email": EMAIL, "code": smtp.code_for(EMAIL)}
        for step in ["request", "resend", "confirm"]:
            assert person.call("post", ROUTE + step, **body).status_code == 403
        assert (offered(), len(smtp.received)) == (["reauthenticate"], 1)
        person.give_password()
        assert person.change_to(OTHER).status_code == 200
