"""What a stored amount means must not depend on the version of Babel that is installed."""

from decimal import Decimal

import pytest
from babel.core import get_global
from django.core import checks
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import translation

from backoffice.base.fields import MoneyField
from core import currency
from core.errors import WrongState
from core.models import StoredCurrency
from core.money import format_money, to_major, to_minor
from payments.gateways.stripe_amounts import from_stripe, to_stripe
from shop.testing.factories import make_variant
from shop.testing.shopping import audit, pay, place
from tests.support.database import statements
from tests.support.migrating import migrated_back_to


@pytest.fixture
def babel_says(monkeypatch, settings):
    """Stands for another release of Babel, and the restart that comes with it."""
    settings.SHOP_CURRENCY = "HUF"

    def install(decimals):
        monkeypatch.setitem(get_global("currency_fractions"), "HUF", (decimals, 0, 0, 0))
        currency.forget()

    return install


@pytest.fixture
def upgraded(babel_says):
    babel_says(2)
    store_a_price()
    babel_says(0)


def store_a_price():
    with transaction.atomic():
        currency.fix_currency()


def warnings():
    return [each.id for each in checks.run_checks(tags=["database"], databases=["default"])]


def test_amounts_keep_their_meaning_when_babel_drops_the_decimals(upgraded):
    assert to_minor(Decimal("9990")) == 999_000
    assert to_major(999_050) == Decimal("9990.50")
    assert format_money(999_050) == "HUF9,990.50"
    assert (to_stripe(999_000, "HUF"), from_stripe(999_000, "HUF")) == (999_000, 999_000)


def test_amounts_keep_their_meaning_when_babel_adds_decimals(babel_says):
    babel_says(0)
    store_a_price()
    babel_says(2)
    assert format_money(9990) == "HUF9,990"
    assert to_stripe(9990, "HUF") == 999_000
    with translation.override("ko"):
        assert format_money(-9990) == "-HUF9,990"


def test_the_shop_goes_on_selling_at_the_same_price(upgraded, client):
    variant = make_variant(price=999_000)
    assert "HUF9,990.00" in client.get(f"/products/{variant.product.handle}/").text
    pay(place(variant))
    assert audit() == []


def test_a_form_that_was_defined_at_start_up_follows_the_stored_decimals(babel_says):
    babel_says(2)
    store_a_price()
    babel_says(0)
    with statements() as sent:
        field = MoneyField()
    assert len(sent) == 0
    assert 'step="0.01"' in field.widget.render("amount", None)
    assert field.clean("9990.50") == 999_050


def test_money_in_another_currency_has_that_currencys_decimals(upgraded):
    assert format_money(1000, "JPY") == "¥1,000"
    assert format_money(1000, "KWD") == "KWD1.000"


def test_a_process_reads_the_decimals_once(upgraded):
    with statements() as sent:
        for amount in range(5):
            format_money(amount)
    assert len(sent) == 1


def test_a_check_says_that_babel_disagrees_until_the_operator_confirms(upgraded, settings):
    assert "core.W001" in warnings()
    settings.SHOP_CURRENCY_DECIMALS = 2
    assert "core.W001" not in warnings()


def test_the_check_is_silent_for_an_empty_shop_and_one_that_agrees():
    assert "core.W001" not in warnings()
    store_a_price()
    assert "core.W001" not in warnings()


def test_a_new_shop_may_choose_its_decimals_and_then_cannot_change_them(babel_says, settings):
    babel_says(0)
    settings.SHOP_CURRENCY_DECIMALS = 2
    store_a_price()
    settings.SHOP_CURRENCY_DECIMALS = 0
    assert to_major(150) == Decimal("1.50")
    with pytest.raises(CommandError, match="stored with 2 decimals"):
        call_command("audit")


def test_a_price_read_with_other_decimals_than_were_just_stored_is_refused(babel_says):
    babel_says(0)
    assert to_minor(Decimal(9990)) == 9990
    StoredCurrency.objects.create(code="HUF", decimals=2)  # By a process with another Babel.
    with pytest.raises(WrongState):
        store_a_price()
    assert to_minor(Decimal(9990)) == 999_000
    store_a_price()


@pytest.mark.parametrize(("chosen", "stored"), [(None, 0), (2, 2)])
def test_a_released_shop_keeps_the_decimals_that_it_used(babel_says, settings, chosen, stored):
    babel_says(0)
    settings.SHOP_CURRENCY_DECIMALS = chosen
    with migrated_back_to(("core", "0005_tracked_upload")) as apps:
        apps.get_model("core", "StoredCurrency").objects.create(code="HUF")
    assert StoredCurrency.objects.get().decimals == stored
