"""The page on which an invited customer buys before the opening."""

from datetime import timedelta

import pytest
from django.utils import timezone

from shop.testing.factories import make_variant
from shop.testing.shopping import pay, place
from tests.support.early_access import invite, open_early, upcoming_variant
from tests.support.guests import verified_customer
from tests.support.tabs import Tab


def page_for(customer, variant):
    tab = Tab()
    tab.client.force_login(customer)
    return tab.open(f"/early-access/{variant.product_id}/?variant={variant.pk}")


@pytest.mark.parametrize("rate", [None, 60])
def test_the_size_that_was_picked_outlasts_the_code_and_the_queue(customer, rate):
    first = upcoming_variant(admit_per_minute=rate, option_names=["Size"])
    picked = make_variant(product=first.product, options={"Size": "M"})
    open_early(picked, code="Friends")
    tab = page_for(customer, picked).press("Use the code", code="no")
    tab.press("Use the code", code="friends")
    if rate:
        tab.press("Join the queue")
    assert "can buy now" in tab.text
    assert tab.fields["variant"] == str(picked.pk)


def test_an_invited_customer_gets_a_countdown_to_the_start():
    variant, start = upcoming_variant(), timezone.now() + timedelta(hours=1)
    [customer] = invite(variant, starts_at=start)
    assert f'datetime="{start.isoformat()}"' in page_for(customer, variant).answer.text


def test_only_an_unconfirmed_address_is_led_to_confirming(customer):
    variant = upcoming_variant()
    open_early(variant, emails=[customer.email])
    assert "Confirm your address" in page_for(customer, variant).text
    assert "onfirm" not in page_for(verified_customer(), variant).text


def test_someone_who_has_ordered_is_not_told_that_it_is_their_turn():
    variant = upcoming_variant(admit_per_minute=60, limit_per_customer=1)
    [customer] = invite(variant)
    assert "It is your turn" in page_for(customer, variant).press("Join the queue").text
    order = place((variant, 1), customer=customer)
    text = page_for(customer, variant).text
    assert "not paid yet" in text
    assert "It is your turn" not in text
    pay(order)
    text = page_for(customer, variant).text
    assert "You have bought this" in text
    assert "Buy now" not in text
