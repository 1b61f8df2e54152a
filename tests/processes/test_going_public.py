"""What a shop does with a public name and the default settings."""

import secrets

import pytest

from tests.processes.support import manage
from tests.support.migrated import cloned_shop

PUBLIC = {
    "SECRET_KEY": secrets.token_urlsafe(50),
    "SHOP_URL": "https://shop.example",
    "SHOP_GATEWAY": "sandbox",
}
READY = {**PUBLIC, "SHOP_PROXY_COUNT": "1", "EMAIL_URL": "smtp://127.0.0.1:1"}
RESET_AND_BUY = """
from django.test import Client
from core.models import Delivery
from core.tasks import deliver_to_handlers
from tests.privacy.people import *
pay(place(make_variant(), customer=account()))
deliver_to_handlers()
Client(headers={"Host": "localhost"}).post("/accounts/password/reset/", {"email": EMAIL})
print("Receipt:", Delivery.objects.get().status)
from backoffice.dashboard.attention import faults
print(faults())
from tests.support.database import empty_database
empty_database()
"""


@pytest.mark.parametrize(
    ("setting", "value"),
    [("EMAIL_URL", ""), ("EMAIL_URL", "consolemail://"), ("SHOP_PROXY_COUNT", "")],
)
def test_the_deployment_check_names_what_is_missing(tmp_path, setting, value):
    finished = manage(tmp_path, "check", "--deploy", **{**READY, setting: value})
    assert (finished.returncode, setting in finished.stderr) == (1, True)


@pytest.fixture(scope="module")
def empty_shop():
    with cloned_shop() as shop:
        yield shop


@pytest.mark.parametrize("is_public", [True, False], ids=["public", "local"])
def test_without_a_mail_server_only_a_local_shop_prints_its_mail(empty_shop, is_public):
    settings = {**PUBLIC, "SHOP_URL": "http://shop.example"} if is_public else {}
    finished = manage(empty_shop.folder.path, "shell", "-c", RESET_AND_BUY, **settings)
    assert finished.returncode == 0, finished.stderr
    assert ("/password/reset/key/" in finished.stdout + finished.stderr) is not is_public
    assert f"Receipt: {'pending' if is_public else 'delivered'}" in finished.stdout
    assert ("EMAIL_URL" in finished.stdout) is is_public
