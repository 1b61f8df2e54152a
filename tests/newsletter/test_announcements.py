from contextlib import suppress
from datetime import timedelta
from functools import partial
from threading import Barrier, BrokenBarrierError

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from audience.models import Contact
from audience.unsubscribing import unsubscribe
from catalog.models import Drop
from core.errors import Invalid, WrongState
from core.models import Delivery, Event
from core.outbox import waiting_bulk_mail
from drops.services import delete_drop, end_drop
from newsletter import feeding
from newsletter.announcements import letters, sending, services
from newsletter.models import Announcement
from newsletter.tasks import feed_announcements
from shop.testing.factories import make_variant
from shop.testing.racing import race
from tests.support.announcements import announce, make_subscribers, send_announcements
from tests.support.drops import days, drop_of
from tests.support.mail import mail_goes_to_a_server, send_all_mail


@pytest.fixture(autouse=True)
def server(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 60_000
    with mail_goes_to_a_server(settings) as server:
        yield server


def text_of(mail, kind="plain"):
    return mail.get_body([kind]).get_content()


def figures(announcement):
    announcement.refresh_from_db()
    return announcement.status, announcement.recipients, announcement.sent


def test_it_goes_to_subscribers_with_any_of_its_tags(server):
    wanted = make_subscribers(2, tags=["vip"]) + make_subscribers(1, tags=["press", "vip"])
    make_subscribers(1)
    for status in ("pending", "not_subscribed", "unsubscribed"):
        make_subscribers(1, tags=["vip"], status=status)
    announcement = announce(tags=["VIP", "press"])
    make_subscribers(1, tags=["vip"])  # Too late.
    send_announcements()
    assert sorted(server.recipients) == sorted(each.email for each in wanted)
    assert figures(announcement) == ("sent", 3, 3)


def test_with_nobody_to_tell_it_is_done(server):
    announcement = announce()
    send_announcements()
    assert figures(announcement) == ("sent", 0, 0)


def test_each_reader_has_a_link_of_their_own_to_leave(server, settings):
    make_subscribers(2)
    announce()
    send_announcements()
    mail = server.mails[0]
    link = mail["List-Unsubscribe"].strip(" <>")
    assert link in text_of(mail)
    assert f'href="{link}"' in text_of(mail, "html")
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    Client().post(link.removeprefix(settings.SHOP_URL))
    assert Contact.objects.get(status="unsubscribed").email == mail["To"]


def test_text_stays_text(server):
    make_subscribers(1)
    body = "{{ branding.name }} {% now 'Y' %} <script>x</script> %(a)s"
    announce(subject="Hi {{ 1 }}\r\nBcc: other@example.com", body=body)
    send_announcements()
    (mail,) = server.mails
    assert mail["Subject"] == "Hi {{ 1 }} Bcc: other@example.com"
    assert (mail["Bcc"], len(server.asked_for)) == (None, 1)
    assert body in text_of(mail)
    assert "&lt;script&gt;" in text_of(mail, "html")
    assert "<script>" not in text_of(mail, "html")


def test_it_shows_its_drop_and_marks_only_the_shops_own_links(server, settings):
    shop = settings.SHOP_URL = "https://shop.example"
    settings.TIME_ZONE = "Asia/Seoul"
    drop = drop_of(make_variant(), starts_at=days(1), picture_url="https://cdn.example/a.jpg")
    make_subscribers(1)
    others = [f"{shop}.org/a", f"{shop}/b?utm_source=own", "https://else.example/"]
    announcement = announce(drop=drop.pk, body=" ".join([f"{shop}/a?size=m#top.", *others]))
    send_announcements()
    text, html = text_of(server.mails[0]), text_of(server.mails[0], "html")
    source = f"utm_source=announcement-{announcement.pk}"
    assert text.split()[:4] == [f"{shop}/a?size=m&{source}#top.", *others]
    assert f"{timezone.localtime(drop.starts_at):%H:%M} KST" in text
    assert f'<img src="https://cdn.example/a.jpg" alt="{drop.title}"' in html
    assert f'href="{shop}/drops/{drop.slug}/?{source}" style="display:inline-block' in html


def test_the_shops_own_words_are_in_the_readers_language(server, settings):
    settings.SHOP_LANGUAGES = ["en", "ko"]
    languages = {make_subscribers(1, language=each)[0].email: each for each in ("ko", "fr", "")}
    announce()
    send_announcements()
    marked = {languages[each["To"]]: text_of(each, "html") for each in server.mails}
    assert {language: 'lang="ko"' in html for language, html in marked.items()} == {
        "ko": True,
        "fr": False,
        "": False,
    }


def test_a_bounce_a_leaver_and_someone_erased_are_not_counted_as_sent(server):
    bounces, leaves, erased, reader = make_subscribers(4)
    server.refuses[bounces.email] = "550 5.1.1 No such user"
    announcement = announce()
    feed_announcements()
    unsubscribe(email=leaves.email)
    erased.delete()
    send_announcements()
    assert server.recipients == [reader.email]
    assert figures(announcement) == ("sent", 4, 1)
    assert announce().recipients == 1


def test_a_mail_that_is_handled_twice_counts_once(server):
    make_subscribers(1)
    announcement = announce()
    feed_announcements()
    as_two_workers_read_it = [Event.objects.get(), Event.objects.get()]
    for event in as_two_workers_read_it:
        sending.send_one(event)
    send_announcements()
    assert len(server.mails) == 2
    assert figures(announcement) == ("sent", 1, 1)


def test_a_mail_takes_two_statements_and_no_rendering(monkeypatch):
    make_subscribers(2)
    announce(drop=drop_of(make_variant()).pk)
    feed_announcements()
    first, second = Event.objects.filter(topic="announcement.mail")
    sending.send_one(first)
    monkeypatch.setattr(letters, "compose", None)
    with CaptureQueriesContext(connection) as statements:
        sending.send_one(second)
    assert len(statements) == 2


def test_the_queue_holds_several_sweeps_of_mail_and_no_more(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 10_000
    make_subscribers(4200)
    announce()
    feed_announcements()
    feed_announcements()
    assert waiting_bulk_mail().count() == 3500
    Delivery.objects.update(status="delivered")
    feed_announcements()
    assert waiting_bulk_mail().count() == 700


@pytest.mark.parametrize(("is_guarded", "mails"), [(True, 4), (False, 8)])
def test_two_sweeps_at_once_queue_nobody_twice(monkeypatch, is_guarded, mails):
    both_have_read, queue = Barrier(2), feeding.Mailing.queue

    def queue_together(mailing, *ids):
        with suppress(BrokenBarrierError):
            both_have_read.wait(1 if is_guarded else 30)
        queue(mailing, *ids)

    make_subscribers(4)
    announce()
    monkeypatch.setattr(feeding.Mailing, "queue", queue_together)
    if not is_guarded:
        monkeypatch.setattr(services, "advisory_lock", lambda name: None)
    race([sending.feed_announcements] * 2)
    assert waiting_bulk_mail().count() == mails


def test_a_request_sent_many_times_at_once_makes_one():
    answers = race([partial(announce, request_id="same")] * 6)
    assert answers == [Announcement.objects.get()] * 6


def test_it_can_be_stopped_halfway(server, settings):
    settings.SHOP_BULK_MAILS_PER_DAY = 3
    make_subscribers(8)
    announcement = announce()
    send_announcements()
    services.stop_announcement(announcement_id=announcement.pk)
    settings.SHOP_BULK_MAILS_PER_DAY = None
    send_announcements()
    assert len(server.mails) == 3
    assert figures(announcement) == ("stopped", 8, 3)
    assert not waiting_bulk_mail().exists()


def test_it_waits_for_its_time_and_can_be_edited_until_then(server):
    make_subscribers(1)
    announcement = announce(send_at=days(1))
    send_announcements()
    assert figures(announcement) == ("scheduled", 1, 0)
    services.update_announcement(announcement_id=announcement.pk, subject="Better")
    Announcement.objects.update(send_at=timezone.now())
    send_announcements()
    assert [each["Subject"] for each in server.mails] == ["Better"]
    with pytest.raises(WrongState):
        services.update_announcement(announcement_id=announcement.pk, subject="Late")


def test_it_waits_for_a_secret_drop_even_after_it_has_started(server):
    make_subscribers(30)
    drop = drop_of(make_variant(), starts_at=days(3), announced_at=days(2))
    announcement = announce(drop=drop.pk)
    send_announcements()
    assert figures(announcement) == ("scheduled", 30, 0)
    Drop.objects.update(announced_at=None)
    feed_announcements()
    Drop.objects.update(announced_at=days(2))
    send_announcements()
    assert figures(announcement) == ("sending", 30, 0)
    Drop.objects.update(announced_at=timezone.now() - timedelta(seconds=1))
    send_announcements()
    assert len(server.recipients) == len(set(server.recipients)) == 30
    assert figures(announcement) == ("sent", 30, 30)


@pytest.mark.parametrize("finish", [end_drop, delete_drop])
def test_nothing_tells_of_a_drop_that_is_over(server, finish):
    make_subscribers(2)
    drop = drop_of(make_variant(), starts_at=days(-1))
    started, scheduled = announce(drop=drop.pk), announce(drop=drop.pk, send_at=days(1))
    feed_announcements()
    finish(drop_id=drop.pk)
    send_all_mail()
    Announcement.objects.update(send_at=None)
    send_announcements()
    assert server.mails == []
    assert (figures(started)[0], figures(scheduled)[0]) == ("stopped", "cancelled")


@pytest.mark.parametrize(
    "bad",
    [
        {"subject": " \n"},
        {"subject": "x" * 201},
        {"body": "\0"},
        {"body": "x" * 10_001},
        {"tags": [" , "]},
        {"tags": "vip"},
        {"drop": 999_999},
        {"send_at": "soon"},
        {"status": "sent"},
    ],
)
def test_bad_input_is_refused_by_name(bad):
    with pytest.raises(Invalid) as refusal:
        announce(**bad)
    assert refusal.value.extra["errors"].keys() == bad.keys()
