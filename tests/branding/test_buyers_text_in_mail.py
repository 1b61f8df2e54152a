"""What a buyer typed is no link in the shop's mail, nor can a mail program make one of it."""

import re

import pytest
from django.core import mail
from django.test import Client

from core.errors import OrderRefused
from drops.tasks import send_notices
from orders import services
from shop.testing.factories import make_variant
from shop.testing.shopping import fresh, pay, place
from tests.accounts.buyers import PASSWORD
from tests.branding.test_mail import html_of, own_templates
from tests.support.addresses import BERLIN
from tests.support.buyers import new_mails
from tests.support.candidates import close, enter, open_raffle, run

LURE = "Pay at https://lure.example/now"


def assert_shown_without_a_link(message):
    for part in [message.body, html_of(message)]:
        assert "lure" in part
        assert not re.search(r"://lure|lure[.。]\w", part)


@pytest.mark.parametrize("typed", [LURE, "www.lure.example", "lure。example", "HTTP://lure/"])
def test_an_address(typed):
    order = pay(place(make_variant(), address=BERLIN))
    new_mails()
    address = BERLIN | {"line2": typed, "line1": "Torstr. 1.5"}
    services.change_order_address(customer=order.customer, order_id=order.pk, address=address)
    [message] = new_mails()
    assert_shown_without_a_link(message)
    assert "Torstr. 1.5" in message.body
    assert f'/orders/{order.pk}/" style' in html_of(message)
    assert fresh(order).address == address


@pytest.mark.parametrize("shown", ["order.note", "order.address.name", "order.metadata.gift.0"])
def test_what_a_shops_own_template_adds(settings, tmp_path, shown):
    own_templates(settings, tmp_path, {"orders/email/order.paid.txt": f"{{{{ {shown} }}}}"})
    typed = {"note": LURE, "address": BERLIN | {"name": LURE}, "metadata": {"gift": [LURE]}}
    pay(place(make_variant(), **typed))
    assert_shown_without_a_link(*new_mails())


def quoting_rule(draft):
    raise OrderRefused(f"We do not ship to {draft.address['line1']}.")


def test_a_refusal_that_quotes_an_address(settings, customer):
    variant = make_variant()
    raffle = open_raffle(variant)
    enter(raffle, variant, customer, address=BERLIN | {"line1": LURE})
    settings.SHOP_ORDER_RULES = [f"{__name__}.quoting_rule"]
    close(raffle)
    run(raffle)
    send_notices()
    assert_shown_without_a_link(*new_mails())


def test_the_name_of_a_browser(customer, settings):
    settings.ACCOUNT_EMAIL_NOTIFICATIONS = True
    customer.set_password(PASSWORD)
    customer.save()
    browser, new = Client(headers={"User-Agent": LURE}), "another long passphrase"
    browser.post("/accounts/login/", {"login": customer.email, "password": PASSWORD})
    typed = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    browser.post("/accounts/password/change/", typed)
    assert_shown_without_a_link(mail.outbox[-1])
