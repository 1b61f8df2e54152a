"""Reminders by address, and mails that are no longer true when their turn comes."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from audience.models import Contact
from audience.unsubscribing import unsubscribe
from catalog.models import Product
from core.models import Event
from drops import services
from drops.emails import unsubscribe_url
from drops.models import Entry, Reminder
from inventory.models import Stock
from privacy.erasing import erase_by_email
from privacy.exporting import export
from privacy.subjects import Subject
from reports.models import Interest
from reports.recording import write_down
from shop.testing.factories import make_variant
from tests.drops.test_emails import close, raffle_entered_by, upcoming, waiting_behind_a_hold
from tests.newsletter.test_subscribing import FAN, follow, link_in, mailed_link
from tests.support.buyers import new_mails
from tests.support.drops import days, drop_of
from tests.support.guests import verified_customer
from tests.support.mail import mail_goes_to_a_server, send_all_mail
from tests.support.migrating import migrated_back_to
from tests.support.tabs import Tab


def ask(product, email=FAN):
    return Tab().open(f"/reminders/{product.pk}/").press("Remind me", email=email)


def swept():
    services.send_reminders()
    return new_mails()


def change(product, **fields):
    Product.objects.filter(pk=product.pk).update(**fields)


def ago(**time):
    return timezone.now() - timedelta(**time)


def counted():
    write_down()
    return Interest.objects.filter(kind="reminded").count()


@pytest.fixture(params=["account", "address"])
def queued(request):
    """A product, and the account of the address whose reminder of it waits in the outbox."""
    product, customer = upcoming(minutes=5), verified_customer()
    if request.param == "account":
        services.add_reminder(customer=customer, product_id=product.pk)
    else:
        ask(product, customer.email)
    services.send_reminders()
    assert Reminder.objects.get().queued_at
    return product, customer


def test_an_address_is_confirmed_once_and_is_not_subscribed():
    first, second = upcoming(minutes=5), upcoming(minutes=6)
    unknown = ask(first).text
    [asking] = swept()
    assert (Reminder.objects.count(), counted()) == (0, 0)
    assert "address is confirmed" in follow(link_in(asking)).text

    assert ask(second).text.partition("Reminder for")[0] == unknown.partition("Reminder for")[0]
    assert [(mail.to, "opens soon" in mail.subject) for mail in swept()] == [([FAN], True)] * 2
    assert (Contact.objects.get().status, counted(), swept()) == ("not_subscribed", 2, [])
    assert not Event.objects.filter(topic="drop.reminder").exists()


def test_after_one_click_an_address_must_be_confirmed_again():
    ask(upcoming(minutes=5))
    follow(mailed_link())
    [mail] = swept()
    Client(enforce_csrf_checks=True).post(mail.extra_headers["List-Unsubscribe"].strip("<>"))
    ask(upcoming(minutes=5))
    [asking] = swept()
    assert asking.subject.endswith("Confirm your reminder")


def test_a_link_that_is_followed_after_the_opening_says_so():
    ask(product := upcoming(minutes=5))
    link = mailed_link()
    change(product, sale_starts_at=ago(minutes=1))
    assert "nothing to remind you of" in follow(link).text
    assert not Reminder.objects.exists()


def test_someone_who_asks_both_ways_gets_one_mail_and_counts_once():
    variant = make_variant()
    drop_of(variant, starts_at=days(0.005))
    ask(variant.product)
    follow(mailed_link())
    customer = User.objects.create(email=FAN)
    services.add_reminder(customer=customer, product_id=variant.product_id)
    assert len(export(Subject.of_email(FAN), for_staff=False)["reminders"]) == 2
    assert (len(swept()), counted(), swept()) == (1, 1, [])


def test_a_reminder_stays_until_its_mail_has_gone(queued, settings):
    with mail_goes_to_a_server(settings) as server:
        server.quota = 0
        send_all_mail()
    services.send_reminders()
    assert Reminder.objects.count() == Event.objects.filter(topic__contains="remind").count() == 1


LEAVING = {
    "cancel": lambda product, user: services.remove_reminder(customer=user, product_id=product.pk),
    "the link of drops": lambda product, user: Client().post(unsubscribe_url(user)),
    "the link of news, or a complaint": lambda product, user: unsubscribe(email=user.email),
    "erasure": lambda product, user: erase_by_email(email=user.email, actor="staff"),
    "over": lambda product, user: change(
        product, sale_starts_at=ago(minutes=2), sale_ends_at=ago(minutes=1)
    ),
    "long open": lambda product, user: change(product, sale_starts_at=ago(hours=18)),
}


@pytest.mark.parametrize("what", LEAVING)
def test_a_queued_mail_is_dropped(queued, what):
    LEAVING[what](*queued)
    reminders = [mail for mail in new_mails() if "List-Unsubscribe" in mail.extra_headers]
    assert (reminders, Reminder.objects.count()) == ([], 0)


@pytest.mark.parametrize("is_sold_out", [False, True])
def test_just_after_the_opening_it_goes_only_while_there_is_stock(queued, is_sold_out):
    product, _customer = queued
    change(product, sale_starts_at=ago(minutes=1))
    if is_sold_out:
        Stock.objects.update(total=0)
    assert ["has opened" in mail.subject for mail in new_mails()] == [True] * (not is_sold_out)
    assert not Reminder.objects.exists()


def test_it_waits_for_an_opening_that_has_moved(queued):
    product, _customer = queued
    change(product, sale_starts_at=days(1))
    assert new_mails() == swept() == []
    change(product, sale_starts_at=days(0.005))
    assert (len(swept()), swept()) == (1, [])


def test_it_goes_when_a_long_pause_ends(queued):
    product, _customer = queued
    change(product, sale_starts_at=ago(hours=3), paused=True)
    assert swept() == []
    change(product, paused=False)
    assert ["has opened" in mail.subject for mail in swept()] == [True]


def test_a_mail_that_waits_during_the_upgrade_still_goes(customer):
    variant = make_variant()
    drop_of(variant, starts_at=days(0.005))
    for product in (upcoming(minutes=5), variant.product):
        services.add_reminder(customer=customer, product_id=product.pk)
    services.send_reminders()
    with migrated_back_to(("drops", "0010_reminders_by_address")):
        assert not Reminder.objects.exists()
    assert (len(swept()), Reminder.objects.count()) == (2, 0)


def test_after_unsubscribing_an_offer_comes_but_not_its_reminder_or_a_loss(customer):
    close(raffle_entered_by(customer))
    services.call_off_raffle(raffle_id=raffle_entered_by(customer).pk)
    services.run_raffles()
    Entry.objects.update(notify_at=timezone.now())
    services.send_notices()
    assert Event.objects.filter(topic__in=["offer.reminder", "raffle.lost"]).count() == 2
    unsubscribe(email=customer.email)
    assert ["You won" in mail.subject for mail in new_mails()] == [True]


def test_someone_who_waits_again_is_not_told_that_they_no_longer_wait(customer):
    _hold, variant = waiting_behind_a_hold(customer)
    change(variant.product, waitlist=False)
    services.serve_waitlists()
    services.send_notices()
    assert Event.objects.filter(topic="waitlist.lost").exists()
    change(variant.product, waitlist=True)
    services.join_waitlist(customer=customer, variant_id=variant.pk)
    assert new_mails() == []
