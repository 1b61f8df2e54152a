"""Re-send Verification sends a link, or says why it did not."""

from datetime import timedelta

import time_machine
from django.utils import timezone

from tests.accounts.buyers import PageBuyer

EMAIL = "buyer@example.com"


def test_soon_after_a_link_it_says_when_to_ask_again(smtp):
    buyer = PageBuyer.signed_up(EMAIL)
    assert "ask again in three minutes" in buyer.resend(EMAIL).text
    with time_machine.travel(timezone.now() + timedelta(seconds=181)):
        page = buyer.resend(EMAIL).text
    assert ("Confirmation email sent" in page, "ask again" in page) == (True, False)
    assert len(smtp.to(EMAIL)) == 2


def test_a_stale_tab_hears_that_there_is_nothing_to_confirm(smtp):
    buyer = PageBuyer.signed_up(EMAIL)
    buyer.confirm(smtp.key_for(EMAIL))
    assert "is confirmed already" in buyer.resend(EMAIL).text
    assert "no longer waiting" in buyer.resend("dropped@example.com").text
    assert len(smtp.received) == 1
