from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from drops import services, tasks
from drops.emails import unsubscribe_url
from drops.models import Entry, Place, Raffle, Reminder
from shop.testing.factories import make_customer, make_customers, make_product, make_variant
from shop.testing.shopping import audit, cancel, pay, place
from tests.support.mail import send_all_mail

TITLE = "Tom & Jerry <Tee>"


@pytest.fixture
def sent(mailoutbox):
    """The mail about drops that one more round of the worker sends."""

    def sweep():
        mailoutbox.clear()
        for task in (tasks.run_raffles, tasks.serve_waitlists, tasks.send_notices):
            task()
        send_all_mail()
        return [mail for mail in mailoutbox if "List-Unsubscribe" in mail.extra_headers]

    return sweep


def raffle_entered_by(*customers):
    variant = make_variant(stock=1, product=make_product(title=TITLE))
    raffle = services.create_raffle(
        product_id=variant.product_id,
        entries_open_at=timezone.now() - timedelta(hours=1),
        entries_close_at=timezone.now() + timedelta(hours=1),
        pay_within_seconds=3600,
    )
    for customer in customers:
        services.enter_raffle(customer=customer, raffle_id=raffle.pk, variant_id=variant.pk)
    return raffle


def close(raffle):
    Raffle.objects.filter(pk=raffle.pk).update(entries_close_at=timezone.now())


def waiting_behind_a_hold(customer):
    variant = make_variant(stock=1, product=make_product(title=TITLE, waitlist=True))
    hold = place(variant)
    services.join_waitlist(customer=customer, variant_id=variant.pk)
    return hold, variant


def upcoming(**ahead):
    product = make_product(title=TITLE, sale_starts_at=timezone.now() + timedelta(**ahead))
    return make_variant(product=product).product


def test_the_winner_is_mailed_and_reminded_and_the_loser_is_told_at_the_end(sent):
    close(raffle_entered_by(*make_customers(2)))

    [won] = sent()
    winner, loser = Entry.objects.order_by("rank")
    assert won.to == [winner.customer.email]
    assert won.subject.endswith(f"You won the raffle for {TITLE}")
    assert f"/orders/{winner.order_id}/" in won.body
    assert sent() == []

    Entry.objects.filter(pk=winner.pk).update(notify_at=timezone.now())
    [reminder] = sent()
    assert reminder.subject.endswith(f"Time is running out to pay for {TITLE}")

    pay(winner.order)
    [lost] = sent()
    assert lost.to == [loser.customer.email]
    assert f"Your ticket {loser.ticket} had rank 2." in lost.body
    assert sent() == []


def test_a_winner_who_has_paid_is_not_reminded(sent, customer):
    close(raffle_entered_by(customer))
    assert len(sent()) == 1
    pay(Entry.objects.get().order)
    Entry.objects.update(notify_at=timezone.now())

    assert sent() == []


def test_entrants_hear_that_a_raffle_was_called_off(sent, customer):
    services.call_off_raffle(raffle_id=raffle_entered_by(customer).pk)

    [mail] = sent()
    assert "called off before the draw" in mail.body


def test_the_first_in_line_is_mailed_the_unit_that_came_back(sent, customer):
    hold, _ = waiting_behind_a_hold(customer)
    assert sent() == []
    cancel(hold)

    [mail] = sent()
    assert mail.to == [customer.email]
    assert mail.subject.endswith(f"{TITLE} is back, and held for you")
    assert f"{TITLE} is held for you until" in mail.body


def test_waiters_hear_that_their_list_has_closed(sent, customer):
    _, variant = waiting_behind_a_hold(customer)
    variant.product.waitlist = False
    variant.product.save()

    [mail] = sent()
    assert "The waitlist has closed" in mail.body


def test_a_reminder_goes_once_and_only_shortly_before_the_opening(sent, customer):
    soon, later = upcoming(minutes=5), upcoming(days=1)
    for product in (soon, soon, later):
        services.add_reminder(customer=customer, product_id=product.pk)

    [mail] = sent()
    assert mail.subject.endswith(f"{TITLE} opens soon")
    assert f"/{soon.handle}/" in mail.body
    assert sent() == []


def test_one_click_stops_all_such_mail_and_needs_no_cookie(sent, customer):
    cancel(waiting_behind_a_hold(customer)[0])
    [mail] = sent()
    assert mail.extra_headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = mail.extra_headers["List-Unsubscribe"].strip("<>")
    assert link in mail.body
    waiting_behind_a_hold(customer)
    services.add_reminder(customer=customer, product_id=upcoming(minutes=5).pk)
    raffle = raffle_entered_by(customer)
    mail_program = Client(enforce_csrf_checks=True)

    for _ in range(2):
        answer = mail_program.post(link, {"List-Unsubscribe": "One-Click"})
        assert "These mails are stopped" in answer.text

    close(raffle)
    assert sent() == []
    assert Entry.objects.get().status == "offered"
    assert not Place.objects.filter(stage="waiting").exists()
    assert audit() == []


def test_looking_at_the_link_or_altering_it_stops_nothing(client, customer):
    services.add_reminder(customer=customer, product_id=upcoming(days=1).pk)
    other = make_customer()
    altered = unsubscribe_url(other).replace(f"/{other.pk}:", f"/{customer.pk}:")

    assert "Stop mails about drops?" in client.get(unsubscribe_url(customer)).text
    assert client.post(altered).status_code == 404
    assert Reminder.objects.count() == 1
