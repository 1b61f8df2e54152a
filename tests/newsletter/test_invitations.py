from functools import partial

import pytest
from django.core import mail
from django.db.models import QuerySet
from django.test import Client
from django.utils import timezone

from audience.customers import change_tags
from audience.models import Contact
from audience.unsubscribing import unsubscribe
from branding.mail_words import set_words
from catalog.early_access import remove_early_access, set_early_access
from catalog.models import EarlyAccess
from core.models import Bounce, Delivery, Priority
from drops.services import update_drop
from newsletter import feeding, invitations
from newsletter.invitations import feed_invitations, mail_invitations, reach_of
from privacy.erasing import erase_by_email
from shop.testing.factories import make_variant
from shop.testing.racing import in_background, race
from shop.testing.shopping import pay, place, post
from tests.support.admin import submit
from tests.support.drops import days, drop_of
from tests.support.guests import EMAIL, place_as_guest, verified_customer
from tests.support.mail import send_all_mail
from tests.support.racing import lock_waiters, wait_until


@pytest.fixture(autouse=True)
def quick_lane(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 60_000


@pytest.fixture
def drop():
    return drop_of(make_variant(), starts_at=days(1))


def subscriber(email=EMAIL, **facts):
    return Contact.objects.create(email=email, **{"status": "subscribed", "tags": ["vip"], **facts})


def invite(drop, **terms):
    return set_early_access(drop_id=drop.pk, starts_at=timezone.now(), tags=["vip"], **terms)


def invited():
    feed_invitations()
    send_all_mail()
    return sorted(each.to[0] for each in mail.outbox if "early access" in each.subject)


def test_only_invited_subscribers_are_mailed_and_the_page_says_how_many(
    drop, admin_client, settings
):
    buyer = pay(place(make_variant())).customer
    pay(place_as_guest(make_variant(), email="guest@example.com"))
    wanted = [subscriber(), subscriber("before@example.com", tags=[], has_bought_elsewhere=True)]
    wanted += [subscriber(each, tags=[]) for each in [buyer.email, "guest@example.com", "l@a.com"]]
    subscriber("uninvited@example.com", tags=[])
    for status in ["pending", "not_subscribed", "unsubscribed"]:
        subscriber(f"{status}@example.com", status=status)
    Bounce.objects.create(email=subscriber("gone@example.com").email)
    access = invite(drop, past_buyers=True, code="sesame", emails=["l@a.com", "stranger@a.com"])
    page = f"/admin/catalog/earlyaccess/{access.pk}/invitations/"
    assert admin_client.get(page).context["reach"] == (0, 5, 5)
    assert invited() == []
    set_words(kind="invitation", by_language={settings.LANGUAGE_CODE: "Friends first."})
    admin_client.post(page)
    assert invited() == sorted(each.email for each in wanted)
    assert admin_client.get(page).context["reach"] == (5, 0, 5)
    letter = mail.outbox[-1]
    assert f"/drops/{drop.slug}/" in letter.body
    assert letter.body.startswith("Friends first.")
    assert "sesame" not in letter.message().as_string()
    assert ">Unsubscribe</a>" in letter.alternatives[0].content
    Client().post(letter.extra_headers["List-Unsubscribe"].strip("<>"))
    assert Contact.objects.get(email=letter.to[0]).status == "unsubscribed"


@pytest.mark.parametrize("name", ["tags", "emails"])
def test_a_saved_drop_takes_its_first_invitations_at_the_first_try(drop, admin_client, name):
    start = {"early_starts_at_0": f"{days(-1):%Y-%m-%d}", "early_starts_at_1": "10:00"}
    answer = submit(
        admin_client, f"/admin/catalog/drop/{drop.pk}/change/", **start, **{name: EMAIL}
    )
    assert answer.status_code == 302
    assert getattr(EarlyAccess.objects.get(), name) == [EMAIL]


def test_pressing_again_mails_only_newcomers(drop, staff_api):
    subscriber()
    access = invite(drop)
    race([partial(mail_invitations, access_id=access.pk)] * 3)
    race([feed_invitations] * 3)
    assert invited() == [EMAIL]
    subscriber("late@example.com")
    invite(drop, units=5)
    answer = post(staff_api, f"staff/drops/{drop.pk}/early-access/invitations/", {})
    assert (answer.status_code, answer.json()) == (202, {"mailed": 1, "to_mail": 1, "left_out": 0})
    assert invited() == [EMAIL, "late@example.com"]


def while_a_slice_is_queued(call, monkeypatch):
    """`call` goes as far as it can while a feeder holds a slice that it has not committed."""
    queue, started = feeding.Mailing.queue, []

    def queue_and_wait(mailing, *ids):
        queue(mailing, *ids)
        if not started:
            started.append(in_background(call))
            wait_until(lambda: started[0].done() or lock_waiters())

    monkeypatch.setattr(feeding.Mailing, "queue", queue_and_wait)
    feed_invitations()
    return started[0]


def without_row_locks(monkeypatch):
    monkeypatch.setattr(QuerySet, "select_for_update", lambda rows, **options: rows)


@pytest.mark.parametrize(
    ("is_guarded", "mailed"),
    [(True, [EMAIL, "late@example.com"]), (False, [EMAIL])],
    ids=["guarded", "control"],
)
def test_a_press_during_a_slice_is_not_lost(drop, monkeypatch, is_guarded, mailed):
    subscriber()
    mail_invitations(access_id=(access := invite(drop)).pk)

    def press_for_a_newcomer():
        subscriber("late@example.com")
        mail_invitations(access_id=access.pk)

    with monkeypatch.context() as meanwhile:
        if not is_guarded:
            without_row_locks(meanwhile)
        while_a_slice_is_queued(press_for_a_newcomer, meanwhile).result(20)
    assert invited() == mailed


@pytest.mark.parametrize("is_guarded", [True, False], ids=["guarded", "control"])
def test_two_feeders_do_not_take_the_same_people(drop, monkeypatch, is_guarded):
    subscriber()
    mail_invitations(access_id=invite(drop).pk)
    with monkeypatch.context() as meanwhile:
        if not is_guarded:
            without_row_locks(meanwhile)
        error = while_a_slice_is_queued(feed_invitations, meanwhile).exception(20)
    assert error is None if is_guarded else "one_invitation_each" in str(error)
    assert invited() == [EMAIL]


def test_a_long_list_is_fed_a_slice_at_a_time(drop, monkeypatch, settings):
    for module in [feeding, invitations]:
        monkeypatch.setattr(module, "SLICE", 2)
    settings.SHOP_SWEEP_SECONDS = 0
    emails = [subscriber(f"{n}@example.com").email for n in range(5)]
    mail_invitations(access_id=invite(drop).pk)
    feed_invitations()
    assert list(Delivery.objects.values_list("priority", flat=True)) == [Priority.REMINDER] * 2
    assert [invited() for _ in range(3)][-1] == emails


@pytest.mark.parametrize("is_queued", [False, True])
def test_it_waits_while_the_drop_is_a_secret(drop, is_queued):
    subscriber()
    mail_invitations(access_id=invite(drop).pk)
    if is_queued:
        feed_invitations()
    update_drop(drop_id=drop.pk, announced_at=days(0.5))
    assert invited() == []
    update_drop(drop_id=drop.pk, announced_at=None)
    assert invited() == [EMAIL]


def use_up(drop):
    subscriber((user := verified_customer()).email)
    place(drop.products.get().variants.get(), customer=user)


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda drop: unsubscribe(email=EMAIL),
        lambda drop: erase_by_email(email=EMAIL, actor="staff"),
        lambda drop: change_tags(Contact.objects.all(), remove=["vip"]),
        lambda drop: remove_early_access(drop_id=drop.pk),
        lambda drop: update_drop(drop_id=drop.pk, starts_at=timezone.now()),
        use_up,
    ],
)
def test_one_that_is_no_longer_true_is_dropped(drop, meanwhile):
    subscriber()
    mail_invitations(access_id=(access := invite(drop, units=1)).pk)
    feed_invitations()
    meanwhile(drop)
    assert (invited(), reach_of(access).mailed) == ([], 0)
    assert not Delivery.objects.exclude(status="delivered").exists()
