import re

import pytest
from django.utils import translation

from drops import services as drops
from drops import tasks
from drops.models import Entry, Place
from orders.models import Order, TimelineEntry
from shop.testing.factories import make_variant
from shop.testing.shopping import cancel, fresh, pay, place, ship
from tests.drops.test_emails import close, raffle_entered_by, upcoming, waiting_behind_a_hold
from tests.orders import test_state_machine
from tests.support.languages import offer_languages
from tests.support.mail import send_all_mail
from tests.support.order_changes import reship

HANGUL = re.compile("[가-힣]")


@pytest.fixture(autouse=True)
def two_languages(settings):
    offer_languages(settings, "en", "ko")


@pytest.fixture
def languages_of_mails(monkeypatch):
    """Runs the worker, and gives the language that was active for each mail about that topic."""

    def run(topic):
        seen = []
        monkeypatch.setattr(
            f"{topic}.emails.send_mail", lambda **mail: seen.append(translation.get_language())
        )
        for task in (tasks.run_raffles, tasks.serve_waitlists, tasks.send_notices):
            task()
        send_all_mail()
        return seen

    return run


def test_a_retry_in_another_language_finds_the_same_order(api):
    def post(language):
        headers = {"Idempotency-Key": "once", "Accept-Language": language}
        return api.post("/api/v1/orders/", body, format="json", headers=headers).json()["id"]

    body = {"lines": [{"variant": make_variant().pk, "quantity": 1}]}
    assert post("ko") == post("en")
    assert Order.objects.get().language == "ko"


@pytest.mark.parametrize(("stored", "mailed"), [("ko", "ko"), ("en", "en"), ("", "en")])
def test_mail_is_in_the_orders_language(languages_of_mails, stored, mailed):
    pay(place(make_variant()))
    Order.objects.update(language=stored)
    assert languages_of_mails("orders") == [mailed]


def test_a_replacement_keeps_the_first_orders_language():
    with translation.override("ko"):
        order = place(variant := make_variant())
    ship(pay(order))
    assert fresh(reship(order, variant)[0]).language == "ko"


def test_a_win_an_offer_and_a_reminder_are_in_the_language_of_the_asking(
    customer, languages_of_mails
):
    with translation.override("ko"):
        raffle = raffle_entered_by(customer)
        hold, _ = waiting_behind_a_hold(customer)
        drops.add_reminder(customer=customer, product_id=upcoming(minutes=1).pk)
    close(raffle)
    cancel(hold)
    assert languages_of_mails("drops") == ["ko"] * 3
    assert Entry.objects.get().order.language == Place.objects.get().order.language == "ko"


def test_every_step_writes_the_timeline_as_a_phrase_and_in_the_default_language(
    monkeypatch, settings
):
    settings.SHOP_INVOICES = True
    written, make = [], TimelineEntry.__init__

    def note_entry(entry, *columns, **fields):
        if "text" in fields:
            written.append(fields)
        make(entry, *columns, **fields)

    monkeypatch.setattr(TimelineEntry, "__init__", note_entry)
    with translation.override("ko"):
        test_state_machine.test_every_step_can_fire()
    assert len(written) > 20
    assert [each for each in written if HANGUL.search(each["text"]) or not each["phrase"]] == []
