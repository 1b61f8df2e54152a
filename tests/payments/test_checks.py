import pytest
from django.core import checks


def found():
    return [(m.id, m.msg) for m in checks.run_checks() if m.id.startswith("payments.")]


@pytest.mark.parametrize("name", ["sandbox", "payments.gateways.sandbox.SandboxGateway"])
def test_a_gateway_goes_by_name_or_dotted_path(settings, name):
    settings.SHOP_GATEWAY = name
    assert found() == []


@pytest.mark.parametrize(
    "name", ["strpe", "", ".x", "no.such.Gateway", "builtins.dict", "payments.gateways.Gateway"]
)
def test_anything_else_is_named(settings, name):
    settings.SHOP_GATEWAY = name
    [(code, message)] = found()
    assert (code, repr(name) in message) == ("payments.E001", True)


@pytest.mark.parametrize(
    ("fake", "key"),
    [
        ("fake_stripe", "STRIPE_SECRET_KEY"),
        ("fake_stripe", "STRIPE_WEBHOOK_SECRET"),
        ("fake_toss", "TOSS_CLIENT_KEY"),
        ("fake_toss", "TOSS_SECRET_KEY"),
    ],
)
def test_a_missing_key_is_named(request, settings, fake, key):
    request.getfixturevalue(fake)
    setattr(settings, key, "")
    [(code, message)] = found()
    assert (code, key in message) == ("payments.E002", True)


@pytest.mark.parametrize(
    ("fake", "currency", "expected"),
    [("fake_toss", "USD", "payments.E003"), ("fake_stripe", "KWD", "payments.W001")],
)
def test_a_currency_that_does_not_suit_is_named(request, settings, fake, currency, expected):
    request.getfixturevalue(fake)
    settings.SHOP_CURRENCY = currency
    [(code, message)] = found()
    assert (code, currency in message) == (expected, True)
