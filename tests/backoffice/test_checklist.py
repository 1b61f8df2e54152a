from importlib import import_module
from smtplib import SMTPAuthenticationError

import pytest
from django.apps import apps
from django.core.mail.backends import locmem
from django.utils import timezone

from backoffice.dashboard.checklist import forget_states
from branding.models import Page
from drops.services import create_drop
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_product, make_staff, make_variant
from shop.testing.shopping import place
from tests.support.admin import open_form, said, submit

SETUP, MAIL = "/admin/setup/", "/admin/setup/mail/"
ALL = ["brand", "product", "drop", "shipping", "tax", "gateway", "mail", "terms"]


class MailServer(locmem.EmailBackend):
    """Counts as a backend that sends mail out."""


class RefusingServer(locmem.EmailBackend):
    def send_messages(self, messages):
        raise SMTPAuthenticationError(535, "Wrong password")


def steps(client, state="open"):
    forget_states()
    rows = client.get("/admin/").context["checklist"].rows
    return [row.name for row in rows if row.state == state]


def is_shown(client):
    return "Get ready to sell" in client.get("/admin/").text


def test_each_step_links_to_its_place_and_ticks_itself(admin_client, settings):
    make_variant(product=make_product(status="draft"))
    terms = Page.objects.create(title="T", slug="t", body="t", role="terms", is_published=False)
    assert steps(admin_client) == ALL
    rows = admin_client.get("/admin/").context["checklist"].rows
    pages = {row.name: admin_client.get(row.step.url, follow=True) for row in rows}
    assert {page.status_code for page in pages.values()} == {200}

    submit(admin_client, pages["brand"].wsgi_request.path, name="Ember")
    create_drop(title="A", products=[make_variant().product_id], starts_at=timezone.now())
    ShippingMethod.objects.create(name="Post", price=1)
    TaxRate.objects.create(country="DE", percent=19)
    Page.objects.filter(pk=terms.pk).update(is_published=True)
    settings.SHOP_GATEWAY, settings.STRIPE_SECRET_KEY = "stripe", "sk_test_1"
    assert steps(admin_client) == ["gateway", "mail"]
    assert "with test keys" in admin_client.get("/admin/setup/gateway/").text
    settings.STRIPE_SECRET_KEY, settings.EMAIL_BACKEND = "sk_live_1", f"{__name__}.MailServer"
    submit(admin_client, MAIL)
    assert (steps(admin_client, "done"), is_shown(admin_client)) == (ALL, False)


def test_a_test_mail_is_sent_once_and_counts_for_those_settings(
    admin_client, staff, settings, mailoutbox
):
    settings.EMAIL_BACKEND = f"{__name__}.MailServer"
    form = open_form(admin_client, MAIL)
    assert "accepted a mail" in said(submit(admin_client, MAIL, form))[-1]
    assert "no second mail" in said(submit(admin_client, MAIL, form))[-1]
    assert [mail.to for mail in mailoutbox] == [[staff.email]]
    assert "mail" not in steps(admin_client)
    settings.EMAIL_HOST_PASSWORD = "another"
    assert "mail" in steps(admin_client)


@pytest.mark.parametrize(
    ("backend", "told"),
    [
        ("django.core.mail.backends.console.EmailBackend", "reached nobody"),
        ("core.mail.NoMailServer", "has no mail server"),
        (f"{__name__}.RefusingServer", "refused the user name or password"),
    ],
)
def test_a_mail_that_did_not_leave_ticks_nothing(admin_client, settings, backend, told):
    settings.EMAIL_BACKEND = backend
    assert told in said(submit(admin_client, MAIL))[-1]
    assert "mail" in steps(admin_client)


def test_steps_are_skipped_and_the_list_is_dismissed_and_brought_back(admin_client):
    for press in [{"skip": "tax"}, {"skip": "tax"}, {"skip": "terms"}, {"unskip": "terms"}]:
        admin_client.post(SETUP, press)
    assert steps(admin_client, "skipped") == ["tax"]
    admin_client.post(SETUP, {"dismiss": ""})
    assert not is_shown(admin_client)
    admin_client.post(SETUP, {"restore": ""})
    assert (steps(admin_client), is_shown(admin_client)) == (ALL, True)


def test_staff_see_and_skip_only_the_steps_that_they_can_take(client):
    client.force_login(make_staff(["orders.fulfil_order"]))
    assert not is_shown(client)
    client.force_login(make_staff(["catalog.add_product"]))
    assert steps(client) == ["product"]
    for press in [{"skip": "tax"}, {"skip": "nothing"}, {"dismiss": ""}, {"restore": ""}]:
        assert client.post(SETUP, press).status_code == 403
    assert client.post(MAIL).status_code == client.get(f"{SETUP}gateway/").status_code == 403


def test_a_shop_that_had_orders_when_it_was_upgraded_is_not_asked(admin_client):
    upgrade = import_module("backoffice.migrations.0002_setup_marks").dismiss_if_selling
    upgrade(apps, None)
    place(make_variant())
    assert is_shown(admin_client)
    upgrade(apps, None)
    forget_states()
    assert not is_shown(admin_client)
