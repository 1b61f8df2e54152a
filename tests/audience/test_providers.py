"""Postmark's API through Anymail, against a stand-in, and what providers report back."""

import base64
import json
import os
import subprocess
import sys

import pytest
from anymail.signals import tracking
from django.db import transaction
from django.urls import include, path

from audience import provider_reports
from audience.erased import remember_erased
from audience.models import Contact
from audience.selectors import subscribers
from core.models import Bounce, BulkPace, Priority
from core.outbox import queue_mail, waiting_bulk_mail
from shop.testing.factories import make_customer
from tests.support.fake_service import FakeService
from tests.support.mail import send_all_mail

urlpatterns = [path("anymail/", include("anymail.urls"))]
KIM = "kim@example.com"


class FakePostmark(FakeService):
    inactive = False

    def authenticate(self, request):
        assert request.headers["X-Postmark-Server-Token"] == "token"

    def carry_out(self, request):
        to = json.loads(request.body)["To"]
        if self.inactive:
            said = f"You tried to send to inactive addresses. Found inactive addresses: {to}. "
            return 422, {"ErrorCode": 406, "Message": said + "Inactive recipients have bounced."}
        return 200, {"ErrorCode": 0, "Message": "OK", "MessageID": "1", "To": to}


@pytest.fixture
def postmark(settings):
    with FakePostmark() as service:
        settings.EMAIL_BACKEND = "anymail.backends.postmark.EmailBackend"
        settings.ANYMAIL = {"POSTMARK_SERVER_TOKEN": "token", "POSTMARK_API_URL": service.url}
        yield service


def send_news():
    with transaction.atomic():
        handler = "tests.core.test_mail_lanes.write"
        queue_mail("test", {"to": KIM}, handler=handler, priority=Priority.ANNOUNCEMENT)
    send_all_mail()


def test_a_mail_goes_through_the_api(postmark):
    send_news()
    [sent] = (json.loads(request.body) for request in postmark.requests)
    assert (sent["To"], sent["Subject"], sent["TextBody"]) == (KIM, "News", "Hello")
    assert "Hello" in sent["HtmlBody"]
    assert not waiting_bulk_mail().exists()


def test_an_address_that_the_provider_refuses_is_remembered(postmark):
    postmark.inactive = True
    send_news()
    assert Bounce.objects.get().email == KIM
    assert not waiting_bulk_mail().exists()


def test_a_providers_rate_limit_pauses_the_lane(postmark):
    postmark.trouble((429, {"ErrorCode": 429, "Message": "Rate limit exceeded"}))
    send_news()
    assert "429" in BulkPace.objects.get().reason
    assert (waiting_bulk_mail().count(), Bounce.objects.count()) == (1, 0)


def test_a_code_that_the_provider_refuses_is_a_clear_error(postmark, client):
    postmark.inactive = True
    assert client.post("/accounts/login/code/", {"email": make_customer().email}).status_code == 503


@pytest.fixture
def report(settings, client):
    settings.ROOT_URLCONF, settings.ANYMAIL = __name__, {"WEBHOOK_SECRET": "user:secret"}
    Contact.objects.create(email=KIM, status="subscribed")
    provider_reports.listen()

    def post(provider, body, secret="user:secret"):
        headers = {"Authorization": f"Basic {base64.b64encode(secret.encode()).decode()}"}
        url = f"/anymail/{provider}/tracking/"
        return client.post(url, body, content_type="application/json", headers=headers).status_code

    yield post
    tracking.disconnect(dispatch_uid=provider_reports.__name__)


def from_postmark(kind, record="Bounce"):
    return "postmark", {"RecordType": record, "Type": kind, "Email": "Kim@example.com"}


@pytest.mark.parametrize(
    ("event", "bounces"),
    [
        (from_postmark("HardBounce"), 1),
        (from_postmark("SoftBounce"), 0),
        (from_postmark("Transient"), 0),
        (from_postmark("VirusNotification"), 0),
        (from_postmark("", record="Delivery"), 0),
        (("brevo", {"event": "hard_bounce", "email": KIM}), 1),
        (("brevo", {"event": "soft_bounce", "email": KIM}), 0),
    ],
)
def test_only_a_hard_bounce_stops_bulk_mail(report, event, bounces):
    assert [report(*event), report(*event)] == [200, 200]
    assert (Bounce.objects.count(), subscribers().count()) == (bounces, 1 - bounces)


def test_a_complaint_unsubscribes_but_only_with_the_secret(report):
    complaint = from_postmark("SpamComplaint", record="SpamComplaint")
    assert report(*complaint, secret="user:guess") == 400
    assert Contact.objects.get().status == "subscribed"
    assert report(*complaint) == 200
    assert Contact.objects.get().status == "unsubscribed"


def test_a_report_does_not_bring_an_erased_address_back(report):
    Contact.objects.all().delete()
    remember_erased([KIM])
    report(*from_postmark("HardBounce"))
    report(*from_postmark("SpamComplaint", record="SpamComplaint"))
    assert (Contact.objects.count(), Bounce.objects.count()) == (0, 0)


def test_without_a_secret_there_is_no_webhook(client):
    assert client.post("/anymail/postmark/tracking/").status_code == 404


def test_the_environment_names_the_provider_and_turns_its_webhook_on():
    def run(**variables):
        script = (
            "import django; django.setup(); from django.conf import settings as s;"
            "from django.urls import resolve; from anymail.signals import tracking;"
            "resolve('/anymail/postmark/tracking/');"
            "print(s.EMAIL_BACKEND, s.ANYMAIL['POSTMARK_SERVER_TOKEN'], tracking.has_listeners())"
        )
        env = {**os.environ, "DJANGO_SETTINGS_MODULE": "shop.settings", **variables}
        return subprocess.run(
            [sys.executable, "-c", script], env=env, capture_output=True, text=True
        )

    keys = {"ANYMAIL_POSTMARK_SERVER_TOKEN": "token", "ANYMAIL_WEBHOOK_SECRET": "a:b"}
    printed = run(EMAIL_PROVIDER="Postmark", **keys).stdout
    assert printed.split() == ["anymail.backends.postmark.EmailBackend", "token", "True"]
    assert "EMAIL_PROVIDER must be one of" in run(EMAIL_PROVIDER="postmarc").stderr
