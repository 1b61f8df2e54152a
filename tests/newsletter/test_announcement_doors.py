"""Announcements in the admin and in the API."""

from datetime import timedelta

import pytest
from django.core import mail

from catalog.models import Drop
from newsletter.announcements.forecast import forecast, time_for
from newsletter.announcements.services import draft_announcement
from newsletter.models import Announcement
from shop.testing.factories import make_staff, make_variant
from shop.testing.racing import race
from shop.testing.shopping import post
from tests.support.admin import in_two_tabs, open_form, said, submit
from tests.support.announcements import announce, make_subscribers, send_announcements
from tests.support.drops import days, drop_of

LIST = "/admin/newsletter/announcement/"
API = "/api/v1/staff/announcements/"


@pytest.fixture(autouse=True)
def readers(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 6000
    return make_subscribers(2, tags=["vip"]) + make_subscribers(1)


def review(announcement):
    return f"{LIST}{announcement.pk}/review/"


def draft(**fields):
    return draft_announcement(subject="News", body="Hello.", **fields)


def test_nothing_goes_until_it_is_confirmed_and_a_double_tap_sends_once(admin_client, staff):
    drop = drop_of(make_variant())
    typed = {"subject": "<i>Out</i>", "body": '"><b>now', "tags": "VIP, ", "drop": drop.pk}
    page = submit(admin_client, f"{LIST}add/", **typed).url
    send_announcements()
    assert mail.outbox == []
    text = admin_client.get(page).text
    assert "2 people will get it." in text
    assert "At 6,000 mails a minute, it takes about 1\xa0minute." in text
    assert "&amp;lt;b&amp;gt;now" in text
    assert "<i>Out" not in text

    race(in_two_tabs(staff, page, {**open_form(admin_client, page), "act": "send"}))
    assert "0 of 2 sent" in admin_client.get("/admin/").text
    send_announcements()
    assert len(mail.outbox) == 2
    assert drop.title in mail.outbox[0].body
    assert "2 of 2 sent" in admin_client.get(page).text
    assert page in admin_client.get(LIST).text


@pytest.mark.parametrize(
    "change", [lambda: Announcement.objects.update(body="Else."), lambda: make_subscribers(20)]
)
def test_a_stale_page_confirms_nothing(admin_client, change):
    page = review(draft())
    form = open_form(admin_client, page)
    change()
    assert "Nothing was sent" in said(submit(admin_client, page, form, act="send"))[0]
    assert Announcement.objects.get().status == "draft"


def test_an_edit_needs_a_new_confirmation_and_comes_too_late_once_it_starts(admin_client):
    announcement = announce(send_at=days(1).replace(microsecond=0), tags=["vip", "press"])
    edit = f"{LIST}{announcement.pk}/change/"
    submit(admin_client, edit)
    assert Announcement.objects.get().status == "scheduled"
    submit(admin_client, edit, tags="", send_at_0="", send_at_1="")
    send_announcements(announcement)
    assert (announcement.status, announcement.tags, mail.outbox) == ("draft", [], [])

    stale = open_form(admin_client, edit)
    submit(admin_client, review(announcement), act="send")
    assert "Nothing was saved" in said(submit(admin_client, edit, stale, subject="Late"))[-1]
    assert admin_client.post(f"{LIST}{announcement.pk}/delete/", {"post": "yes"}).status_code == 403
    submit(admin_client, review(announcement), act="stop")
    send_announcements(announcement)
    assert (announcement.status, announcement.subject, mail.outbox) == ("stopped", "News", [])


def test_a_draft_whose_drop_is_gone_is_refused_until_it_is_edited(admin_client):
    announcement = draft(drop=drop_of(make_variant()).pk)
    Drop.objects.update(starts_at=days(-2), ends_at=days(-1))
    assert 'value="send"' not in admin_client.get(review(announcement)).text
    submit(admin_client, f"{LIST}{announcement.pk}/change/", drop="")
    submit(admin_client, review(announcement), act="send")
    assert Announcement.objects.get().status == "sending"


def test_a_test_mail_goes_once_to_whoever_asks(admin_client, staff):
    page = review(draft())
    form = open_form(admin_client, page)
    for _ in range(2):
        submit(admin_client, page, form, act="test")
    assert [(each.to, each.subject) for each in mail.outbox] == [([staff.email], "[Test] News")]
    assert Announcement.objects.get().status == "draft"


def test_those_who_may_only_look_cannot_send(client):
    page = review(draft())
    client.force_login(make_staff(["newsletter.view_announcement"]))
    assert 'name="act"' not in client.get(page).text
    assert submit(client, page, act="send").status_code == 403
    assert client.get(page.replace("review", "change")).status_code == 200
    client.force_login(make_staff([]))
    assert client.get(page).status_code == 403


def test_the_forecast_counts_the_cap_other_mail_and_the_drops_end(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 1
    assert time_for(90) == timedelta(minutes=90)
    announce()
    expected = forecast(draft())
    assert (expected.other_mails, round(expected.takes.total_seconds())) == (3, 360)
    assert forecast(draft(send_at=days(1))).takes == timedelta(minutes=3)
    settings.SHOP_BULK_MAILS_PER_DAY = 2
    assert time_for(5) == timedelta(hours=50, minutes=1)
    assert forecast(draft(drop=drop_of(make_variant(), ends_at=days(1)).pk)).outlasts_drop


def test_the_api_sends_once_for_a_key(staff_api):
    body = {"subject": "News", "body": "Hello.", "tags": ["vip"]}
    first = post(staff_api, "staff/announcements/", body, key="k")
    assert (first.status_code, first.json()["status"]) == (201, "sending")
    send_announcements()
    again = post(staff_api, "staff/announcements/", body, key="k")
    assert again.status_code == 200
    assert [again.json()[name] for name in ("status", "recipients", "sent")] == ["sent", 2, 2]
    assert post(staff_api, "staff/announcements/", body | {"tags": []}, key="k").status_code == 422
    own = f"{API}{first.json()['id']}/"
    assert staff_api.patch(own, {"subject": "Late"}, format="json").status_code == 409
    assert staff_api.post(f"{own}stop/").status_code == 409
    assert len(mail.outbox) == 2


def test_the_api_edits_and_cancels_one_that_is_scheduled(staff_api):
    own = f"{API}{announce(send_at=days(1)).pk}/"
    edited = staff_api.patch(own, staff_api.get(own).json() | {"tags": ["vip"]}, format="json")
    assert (edited.json()["status"], edited.json()["recipients"]) == ("scheduled", 2)
    ends_first = drop_of(make_variant(), ends_at=days(0.5))
    assert staff_api.patch(own, {"drop": ends_first.pk}, format="json").status_code == 400
    assert [staff_api.post(f"{own}stop/").json()["status"] for _ in range(2)] == ["cancelled"] * 2
