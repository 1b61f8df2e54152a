"""The two lanes, against a real SMTP server."""

import smtplib
import threading
from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone

from branding.mail import send_mail
from core.mail import AddressRefused, MailFailed
from core.mail.failures import as_failure
from core.models import Bounce, BulkPace, Delivery, DeliveryAttempt, Priority
from core.outbox import bulk_lane, bulk_pace, queue_mail, waiting_bulk_mail
from core.outbox.dispatching import outbox_lag
from core.sweeps import stopping
from core.tasks import deliver_bulk_mail, deliver_to_handlers
from shop.testing.factories import make_customer, make_variant
from shop.testing.shopping import pay, place
from tests.support.mail import mail_goes_to_a_server, send_all_mail


@pytest.fixture
def server(settings):
    with mail_goes_to_a_server(settings) as running:
        yield running


@pytest.fixture
def one_connection(monkeypatch):
    monkeypatch.setattr(bulk_lane, "_MOST_CONNECTIONS", 1)


def write(event):
    if event.payload["to"]:
        send_mail(subject="News", text="Hello", to=event.payload["to"])


def queue(addresses, priority=Priority.ANNOUNCEMENT):
    with transaction.atomic():
        payloads = ({"to": each} for each in addresses)
        queue_mail("test", *payloads, handler=f"{__name__}.write", priority=priority)


def fans(count, name="fan"):
    return [f"{name}{number}@example.com" for number in range(count)]


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


@pytest.mark.parametrize(("priority", "most"), [(Priority.OFFER, 1), (Priority.LOSS, 8)])
def test_a_lane_keeps_its_connections(server, priority, most):
    queue(fans(60), priority)
    send_all_mail()
    assert sorted(server.recipients) == sorted(fans(60))
    assert 1 <= server.connections <= most


def test_a_server_that_hangs_up_after_some_mails_costs_no_retry(server):
    server.mails_a_connection = 3
    queue(fans(10), Priority.OFFER)
    queue(fans(40, "bulk"))
    send_all_mail()
    assert len(set(server.recipients)) == len(server.recipients) == 50
    assert not Delivery.objects.filter(failures__gt=0).exists()


def test_a_receipt_goes_before_the_offers_and_parcels_that_were_waiting(server):
    queue(fans(3, "parcel"), Priority.ORDINARY)
    queue(fans(3, "winner"), Priority.OFFER)
    buyer = make_customer()
    pay(place(make_variant(), customer=buyer))
    deliver_to_handlers()
    assert server.recipients == [buyer.email, *fans(3, "winner"), *fans(3, "parcel")]


def test_a_receipt_leaves_while_the_bulk_lane_is_stuck(server, one_connection, monkeypatch):
    entered, go_on = threading.Event(), threading.Event()

    def stuck(event):
        entered.set()
        go_on.wait(30)

    monkeypatch.setattr(f"{__name__}.write", stuck)
    queue(fans(5))
    lane = threading.Thread(target=deliver_bulk_mail)
    lane.start()
    try:
        assert entered.wait(30)
        buyer = make_customer()
        pay(place(make_variant(), customer=buyer))
        deliver_to_handlers()
        assert server.recipients == [buyer.email]
    finally:
        go_on.set()
        lane.join()


def test_reminders_go_before_losses_and_announcements(server, one_connection):
    queue(["news@example.com"])
    queue(["loss@example.com"], Priority.LOSS)
    queue(["soon@example.com"], Priority.REMINDER)
    deliver_to_handlers()
    assert server.recipients == []
    deliver_bulk_mail()
    assert server.recipients == ["soon@example.com", "loss@example.com", "news@example.com"]


def test_the_rate_is_booked_ahead_for_all_workers(settings):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 60
    with time_machine.travel(timezone.now(), tick=False):
        starts = [bulk_pace.take_allowance(2).starts_at - timezone.now() for _ in range(3)]
    assert starts == [timedelta(seconds=seconds) for seconds in (0, 2, 4)]


def test_the_lane_waits_for_its_turn(server, settings, one_connection, monkeypatch):
    settings.SHOP_BULK_MAILS_PER_MINUTE = 6
    waits = []
    monkeypatch.setattr(stopping, "wait", waits.append)
    queue(fans(3))
    with time_machine.travel(timezone.now(), tick=False):
        deliver_bulk_mail()
    assert waits[:3] == [0, 10, 20]


def test_a_quota_of_100_pauses_600_mails_and_loses_none(server):
    server.quota = 100
    queue(fans(600), Priority.REMINDER)
    deliver_bulk_mail()
    deliver_bulk_mail()
    assert len(server.mails) == 100
    assert len(server.asked_for) <= 108
    assert "454 Throttling failure" in BulkPace.objects.get().reason

    asked = len(server.asked_for)
    with later(seconds=16):
        deliver_bulk_mail()
        assert asked < len(server.asked_for) <= asked + 8
        assert BulkPace.objects.get().paused_until > timezone.now() + timedelta(seconds=25)
    server.quota = None
    with later(minutes=10):
        deliver_bulk_mail()
    assert sorted(server.recipients) == sorted(fans(600))
    assert BulkPace.objects.get().pauses == 0


def test_a_daily_cap_of_80_leaves_room_for_a_sign_in_code(server, settings, client):
    server.quota, settings.SHOP_BULK_MAILS_PER_DAY = 100, 80
    queue(["", *fans(600)], Priority.REMINDER)  # One is dropped, which costs nothing.
    for _ in range(3):
        deliver_bulk_mail()
    assert len(server.mails) == 80
    customer = make_customer()
    assert client.post("/accounts/login/code/", {"email": customer.email}).status_code == 302
    assert server.recipients[-1] == customer.email

    server.quota = None
    with later(hours=23):
        deliver_bulk_mail()
    assert len(server.mails) == 81
    with later(hours=25):
        deliver_bulk_mail()
        deliver_bulk_mail()
    assert len(server.mails) == 161


def test_a_550_is_final_and_remembered(server):
    server.refuses["Gone@example.com"] = "550 5.1.1 <Gone@example.com>: no such user"
    queue(["Gone@example.com", "here@example.com"])
    deliver_bulk_mail()
    queue(["gone@example.com"])
    with later(days=1):
        deliver_bulk_mail()
    assert sorted(server.asked_for) == ["Gone@example.com", "here@example.com"]
    assert Bounce.objects.get().email == "gone@example.com"
    assert not waiting_bulk_mail().exists()
    assert not Delivery.objects.filter(status="failed").exists()
    assert not DeliveryAttempt.objects.filter(result__contains="@").exists()


@pytest.mark.parametrize(
    "reply", ["450 4.1.2 Recipient address rejected: Domain not found", "452 4.2.2 Mailbox full"]
)
def test_one_address_that_must_wait_holds_up_no_other(server, one_connection, reply):
    server.refuses["slow@example.com"] = reply
    queue(["slow@example.com"], Priority.REMINDER)
    queue(fans(5), Priority.REMINDER)
    deliver_bulk_mail()
    assert sorted(server.recipients) == fans(5)
    server.refuses = {}
    with later(seconds=10):
        deliver_bulk_mail()
    assert server.recipients[5:] == ["slow@example.com"]


def test_a_receipt_that_bounces_is_tried_once_and_left_for_staff(server):
    buyer = make_customer()
    server.refuses[buyer.email] = "550 No such user"
    pay(place(make_variant(), customer=buyer))
    deliver_to_handlers()
    with later(days=1):
        deliver_to_handlers()
    assert server.asked_for == [buyer.email]
    assert Delivery.objects.get(handler__endswith="tell_customer").status == "failed"


def test_a_receipt_is_tried_though_the_address_once_bounced(server):
    buyer = make_customer()
    Bounce.objects.create(email=buyer.email, reason="550")
    pay(place(make_variant(), customer=buyer))
    deliver_to_handlers()
    assert server.recipients == [buyer.email]


def test_a_server_that_refuses_the_shop_strikes_nobody_off(server):
    server.refuses = dict.fromkeys(fans(50), "554 5.7.1 Relay access denied")
    queue(fans(50))
    deliver_bulk_mail()
    assert not Bounce.objects.exists()
    assert waiting_bulk_mail().count() == 50
    assert bulk_pace.is_paused(BulkPace.objects.get())


def test_a_requests_mail_that_bounces_stores_no_address(server):
    server.refuses["gone@example.com"] = "550 No such user"
    with pytest.raises(AddressRefused):
        send_mail(subject="Erased", text="Goodbye", to="gone@example.com")
    assert not Bounce.objects.exists()


def at_rcpt(code, reply):
    return smtplib.SMTPRecipientsRefused({"a@example.com": (code, reply.encode())})


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        (at_rcpt(550, "mailbox unavailable"), AddressRefused),
        (at_rcpt(550, "5.1.10 Recipient not found; blocked"), AddressRefused),
        (at_rcpt(550, "No such user <limit@auth.example.com>"), AddressRefused),
        (at_rcpt(552, "5.2.2 over quota"), AddressRefused),
        (at_rcpt(501, "5.1.3 Bad recipient address syntax"), AddressRefused),
        (smtplib.SMTPDataError(550, b"No such user here"), AddressRefused),
        (at_rcpt(450, "4.2.0 Greylisted"), MailFailed),
        (at_rcpt(550, "relay not permitted"), MailFailed),
        (at_rcpt(530, "Must issue a STARTTLS command first"), MailFailed),
        (at_rcpt(553, "5.1.8 Domain does not exist"), MailFailed),
        (smtplib.SMTPDataError(550, b"5.4.5 Daily user sending quota exceeded"), MailFailed),
        (smtplib.SMTPDataError(554, b"Message rejected: address is not verified"), MailFailed),
        (smtplib.SMTPSenderRefused(550, b"No such user", "shop@example.com"), MailFailed),
        (smtplib.SMTPAuthenticationError(535, b"Bad password"), MailFailed),
        (ConnectionRefusedError(), MailFailed),
        (KeyError("a fault in the code"), type(None)),
    ],
)
def test_whose_fault_a_refusal_is(error, kind):
    assert type(as_failure(error)) is kind


def test_a_worker_that_is_told_to_stop_hands_back_what_it_had_taken(server, one_connection):
    server.before_accepting = lambda address: stopping.set()
    queue(fans(30))
    try:
        deliver_bulk_mail()
    finally:
        stopping.clear()
    assert len(server.mails) == 1
    server.before_accepting = lambda address: None
    deliver_bulk_mail()
    assert sorted(server.recipients) == sorted(fans(30))


def test_waiting_bulk_mail_is_not_lag():
    queue(fans(2))
    with later(hours=1):
        assert outbox_lag() == 0
