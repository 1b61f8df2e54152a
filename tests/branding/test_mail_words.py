import pytest
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from branding.mail import send_mail
from branding.mail_words import MailKind, set_words, stored_words
from branding.selectors import current_brand
from core.errors import Invalid
from shop.testing.factories import api_client, make_staff, make_variant
from shop.testing.shopping import cancel, pay, place, post, ship
from tests.support.admin import form_on, open_form, submit
from tests.support.mail import send_all_mail

KINDS = "/admin/branding/mailwords/"
PAID = f"{KINDS}?kind=order_paid"
WORDS = "Thanks {{ order.pk }} {% now 'Y' %} <b>%(x)s</b> \\1"


def test_they_begin_their_mail_and_stay_text():
    set_words(kind="order_paid", by_language={"en": WORDS})
    pay(place(make_variant()))
    send_all_mail()
    (receipt,) = mail.outbox
    assert receipt.body.startswith(f"{WORDS}\n\nThank you.")
    assert "{{ order.pk }}" in receipt.alternatives[0].content
    assert "<b>" not in receipt.alternatives[0].content


def test_each_mail_has_the_words_of_its_kind(client, customer):
    for kind in MailKind.values:
        set_words(kind=kind, by_language={"en": kind})
    ship(pay(place(make_variant())))
    cancel(pay(place(make_variant())))
    post(api_client(), "subscribers/", {"email": "new@example.com"})
    send_all_mail()
    client.post("/accounts/login/code/", {"email": customer.email})
    assert {each.body.partition("\n")[0] for each in mail.outbox} >= {
        *("order_paid", "order_shipped", "order_cancelled", "subscription", "sign_in")
    }


def test_they_reach_a_shops_own_html_and_cost_no_statement():
    set_words(kind="sign_in", by_language={"en": WORDS})
    current_brand()
    html = '<html><BODY class="a"><h1>Code</h1></BODY></html>'
    with CaptureQueriesContext(connection) as statements:
        send_mail(subject="Code", text="Code", to="a@example.com", html=html, kind="sign_in")
    assert len(statements) == 0
    sent = mail.outbox[0].alternatives[0].content
    assert sent.startswith('<html><BODY class="a"><p>Thanks {{ order.pk }}')
    assert "&lt;b&gt;" in sent


def test_a_reader_gets_only_those_of_their_language(settings):
    settings.SHOP_LANGUAGES = ["en", "ko"]
    set_words(kind="offer", by_language={"ko": "축하합니다"})
    for language in settings.SHOP_LANGUAGES:
        with translation.override(language):
            send_mail(subject="Won", text="Pay.", to="a@example.com", kind="offer")
    assert [each.body for each in mail.outbox] == ["Pay.", "축하합니다\n\nPay."]


@pytest.mark.parametrize("given", [{"fr": "Merci"}, {"en": "x" * 2001}, {"en": "\0"}])
def test_bad_words_are_refused(given):
    with pytest.raises(Invalid):
        set_words(kind="offer", by_language=given)


def test_the_admin_previews_saves_and_removes_them(admin_client):
    previewed = submit(admin_client, PAID, en="Dear <you>,\r\nhello", preview="")
    assert "Dear &amp;lt;you&amp;gt;" in previewed.text
    assert stored_words() == {}
    form = form_on(previewed)
    assert [submit(admin_client, PAID, form).status_code for _ in range(2)] == [302, 302]
    assert stored_words() == {"order_paid": {"en": "Dear <you>,\nhello"}}
    assert "Dear &lt;you&gt;" in admin_client.get(KINDS).text
    assert "at most 2000" in submit(admin_client, PAID, en="x" * 2001).text
    submit(admin_client, PAID, en=" ")
    assert stored_words() == {"order_paid": {}}


def test_a_stale_tab_is_warned_once(admin_client):
    stale = open_form(admin_client, PAID)
    submit(admin_client, PAID, en="First")
    warned = submit(admin_client, PAID, stale, en="Second")
    assert "changed this after you opened the page" in warned.text
    submit(admin_client, PAID, form_on(warned))
    assert stored_words()["order_paid"] == {"en": "Second"}


def test_those_who_may_only_look_cannot_save(client):
    client.force_login(make_staff(["branding.view_mailwords"]))
    assert submit(client, PAID, en="Mine").status_code == 403
