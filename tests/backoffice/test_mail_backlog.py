"""What the dashboard and a drop's check say about mail that waits, or will."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from catalog.models import Drop
from core.models import Priority
from drops.models import Reminder
from drops.tasks import send_notices
from operations.drop_check import check_drop
from operations.mail_forecast import late_reminders
from shop.testing.factories import make_customer, make_variant
from tests.core.test_mail_lanes import fans, queue
from tests.support.drops import drop_of
from tests.support.mail import mail_goes_to_a_server, send_all_mail


@pytest.fixture
def server(settings):
    with mail_goes_to_a_server(settings) as running:
        yield running


def wanted_drop(people, title="Summer", **opens_in):
    drop = drop_of(make_variant(), title=title, starts_at=timezone.now() + timedelta(**opens_in))
    users = User.objects.bulk_create(User(email=each) for each in fans(people, title.lower()))
    Reminder.objects.bulk_create(Reminder(customer=user, drop=drop) for user in users)
    return drop


def forecast():
    return [(each.sale.title, each.in_time, each.setting[-3:]) for each in late_reminders()]


def test_600_reminders_against_a_quota_of_100_pause_and_say_so(server, admin_client):
    server.quota = 100
    wanted_drop(600, minutes=10)
    send_notices()
    send_all_mail()
    page = admin_client.get("/admin/").text
    assert len(server.mails) == 100
    assert "Bulk mail is paused until" in page
    assert "with 500 waiting. The server said: 454 Throttling failure" in page


def test_with_a_cap_of_80_a_sign_in_code_still_goes(server, settings, admin_client):
    server.quota, settings.SHOP_BULK_MAILS_PER_DAY = 100, 80
    wanted_drop(600, minutes=10)
    send_notices()
    send_all_mail()
    assert "daily cap of 80, with 520 waiting" in admin_client.get("/admin/").text
    admin_client.logout()
    admin_client.post("/accounts/login/code/", {"email": (customer := make_customer()).email})
    assert server.recipients[80:] == [customer.email]


def test_a_backlog_is_shown_with_its_length(settings, admin_client):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 10
    queue(fans(50))
    assert "waiting: 50. They need about 5\xa0minutes." in admin_client.get("/admin/").text


def test_urgent_mail_that_fails_is_shown_at_once(server, admin_client):
    server.quota = 0
    queue(fans(2), Priority.RECEIPT)
    send_all_mail()
    assert "tried again: 2. The server said: 454" in admin_client.get("/admin/").text


def test_reminders_that_cannot_leave_in_time_are_told_beforehand(settings, admin_client):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 2
    drop = wanted_drop(31, days=3)
    assert "Only 30 of the 31 reminders of “Summer”" in admin_client.get("/admin/").text
    findings = check_drop(Drop.objects.get(), mail_was_tested=True)
    assert "late_reminders" in [each.code for each in findings]
    drop.reminders.first().delete()
    assert forecast() == []


def test_sales_that_open_together_share_the_rate(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 2
    wanted_drop(30, "First", days=3)
    wanted_drop(30, "Second", days=3, minutes=5)
    wanted_drop(30, "Third", days=3, hours=1)
    assert forecast() == [("Second", 10, "UTE")]


def test_sales_of_one_day_share_the_cap(settings):
    settings.SHOP_BULK_MAILS_PER_DAY = 40
    wanted_drop(30, "First", days=3)
    wanted_drop(30, "Second", days=3, hours=5)
    wanted_drop(40, "Third", days=5)
    assert forecast() == [("Second", 10, "DAY")]
