import re

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator
from allauth.account.utils import user_pk_to_url_str
from django.core import mail

from accounts.models import User
from tests.accounts.buyers import PageBuyer
from tests.guests.test_joining import sign_in_by_code
from tests.support.guests import EMAIL

OTHER, NEW = "other@example.com", "another passphrase"


def test_a_used_link_says_so_and_offers_another():
    buyer = PageBuyer.signed_up("kim@example.com")
    buyer.reset_password(buyer.email)
    link = re.search(r"/accounts/password/reset/key/\S+", mail.outbox[-1].body)[0]
    assert 'name="password1"' in PageBuyer().client.get(link, follow=True).text
    PageBuyer().use_reset_key(link.split("/")[-2], "another passphrase")
    page = PageBuyer().client.get(link, follow=True).text
    assert "<h1>This link no longer works</h1>" in page
    assert 'href="/accounts/password/reset/">Ask for a new link' in page


def test_a_code_keeps_a_password_that_was_set_from_a_mailed_link(visitor):
    PageBuyer.signed_up(EMAIL)
    visitor().choose_password(EMAIL, NEW)
    sign_in_by_code(visitor())
    (owner := visitor()).sign_in(EMAIL, NEW)
    assert owner.is_signed_in


def test_a_reset_ends_a_squatters_change_of_address(visitor, smtp):
    squatter = PageBuyer.signed_up(EMAIL)
    squatter.change_to(OTHER)
    (owner := visitor()).reset_password(EMAIL)
    owner.use_reset_key(re.search(r"reset/key/([^/\s]+)", smtp.to(EMAIL)[-1])[1], NEW)
    squatter.confirm(smtp.key_for(OTHER))
    assert (squatter.email, squatter.addresses) == (EMAIL, {EMAIL: True})


def test_an_address_that_an_account_is_only_changing_to_gets_no_link(visitor):
    PageBuyer.signed_up(EMAIL).change_to(OTHER)
    visitor().reset_password(OTHER)
    assert (mail.outbox[-1].to, "reset/key" in mail.outbox[-1].body) == ([OTHER], False)


def test_a_link_that_may_have_gone_to_such_an_address_is_refused():
    (buyer := PageBuyer.signed_up(EMAIL)).change_to(OTHER)
    buyer.user.refresh_from_db()
    token = EmailAwarePasswordResetTokenGenerator().make_token(buyer.user)
    link = f"/accounts/password/reset/key/{user_pk_to_url_str(buyer.user)}-{token}/"
    assert "no longer works" in PageBuyer().client.get(link, follow=True).text


def test_staff_reset_their_password_too(visitor):
    User.objects.create_superuser(EMAIL)
    visitor().choose_password(EMAIL.upper(), NEW)
    assert User.objects.get().check_password(NEW)
