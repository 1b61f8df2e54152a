import re
from pathlib import Path

import pytest
from django.conf import settings as shipped
from django.core import mail
from django.test import Client

from branding.mail import send_mail
from branding.models import Branding
from orders.links import private_url
from privacy.emails import tell_of_erasure
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import pay
from tests.support.buyers import new_mails
from tests.support.guests import place_as_guest

LOGO = f"/uploads/{'a' * 32}-400x100.png"


@pytest.fixture(autouse=True)
def branding():
    Branding.objects.create(name="소금 & Co", colour="#ffee00", logo=LOGO, phone="02-123-4567")


def html_of(message):
    [(html, kind)] = message.alternatives
    assert kind == "text/html"
    return html


def buttons_in(message):
    return re.findall(r'<a href="([^"]*)" style="display:inline-block.*?>(.*?)<', html_of(message))


def own_templates(settings, folder, templates):
    for name, text in templates.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    settings.TEMPLATES = [{**settings.TEMPLATES[0], "DIRS": [folder]}]


def reset_password(customer):
    Client().post("/accounts/password/reset/", {"email": customer.email})


def test_orders_accounts_and_erasures_all_carry_the_brand(customer, settings):
    pay(place_as_guest(make_variant()))
    [receipt] = new_mails()
    reset_password(customer)
    tell_of_erasure(["gone@example.com"])
    for message in [receipt, *mail.outbox[-2:]]:
        assert message.subject.startswith("소금 & Co: ")
        assert "소금 & Co" in message.body
        assert message.body.endswith("\n-- \nPhone: 02-123-4567")
        assert f'src="{settings.SHOP_URL}{LOGO}" alt="소금 &amp; Co"' in html_of(message)
        assert "Phone: 02-123-4567" in html_of(message)
        assert message.message()["From"].startswith("=?utf-8?")
    [(url, _)] = buttons_in(mail.outbox[-2])
    assert "/accounts/password/reset/key/" in url


def test_a_title_stays_text_and_makes_no_button():
    title = '<b>Tee</b> Pay here: https://example.com/"x'
    order = pay(place_as_guest(make_variant(product=make_product(title=title))))
    [receipt] = new_mails()
    assert title in receipt.body
    assert "&lt;b&gt;Tee&lt;/b&gt;" in html_of(receipt)
    assert "</a>&quot;x" in html_of(receipt)
    assert buttons_in(receipt) == [(private_url(order), "See your order")]


@pytest.mark.parametrize("after", [".", ")", "에서", ", then"])
def test_a_link_ends_where_the_sentence_goes_on(after):
    send_mail(subject="Hi", text=f"At https://example.com/a?b=1&c=2{after}", to="a@example.com")
    assert 'href="https://example.com/a?b=1&amp;c=2"' in html_of(mail.outbox[-1])


def test_a_shops_own_sender_prefix_and_templates_are_kept(customer, settings, tmp_path):
    settings.DEFAULT_FROM_EMAIL = "Orders <orders@example.com>"
    settings.ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Mine] "
    own = {
        "orders/email/order.paid.txt": "Cheers from {{ shop_name|safe }}",
        "account/email/password_reset_key_message.html": "<p>Our own</p>",
    }
    own_templates(settings, tmp_path, own)
    pay(place_as_guest(make_variant()))
    [receipt] = new_mails()
    assert "Cheers from 소금 &amp; Co" in html_of(receipt)
    reset_password(customer)
    reset = mail.outbox[-1]
    assert (reset.from_email, html_of(reset)) == (settings.DEFAULT_FROM_EMAIL, "<p>Our own</p>")
    assert reset.subject.startswith("[Mine] ")


def test_no_other_module_sends_mail():
    root = Path(__file__).parents[2]
    files = (file for app in shipped.INSTALLED_APPS for file in (root / app).rglob("*.py"))
    senders = [file for file in files if "django.core.mail import" in file.read_text()]
    assert {file.parent for file in senders} == {root / "core" / "mail"}
