"""A shop in processes of its own, since providers' apps are loaded only if their keys are set."""

import threading
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller

from operations.runtime.network import LOOPBACK, free_port
from tests.accounts.buyers import PASSWORD
from tests.accounts.mailbox import Mailbox
from tests.accounts.social.stand_in import KEYS, StandIn
from tests.support.migrated import cloned_shop

STAFF = "staff@example.com"


@pytest.fixture(autouse=True)
def db():
    """These tests reach their shop from outside."""


@contextmanager
def shop_with_providers():
    stand_in, mailbox = StandIn(), Mailbox()
    smtp = Controller(mailbox, hostname=LOOPBACK, port=free_port(), server_hostname="localhost")
    settings = {
        "DJANGO_SETTINGS_MODULE": "tests.accounts.social.shop_settings",
        "SHOP_LANGUAGES": "en,ko",
        "STAND_IN_URL": stand_in.url,
        "EMAIL_URL": f"smtp://{LOOPBACK}:{smtp.port}",
    }
    threading.Thread(target=stand_in.serve_forever, daemon=True).start()
    smtp.start()
    try:
        with cloned_shop(migrate=True, **KEYS, **settings) as shop:
            owner = f"create_administrator(email={STAFF!r}, password={PASSWORD!r})"
            shop.manage("shell", "--command", f"from accounts.services import *; {owner}")
            shop.url = f"http://{LOOPBACK}:{shop.start_web(workers=1)}"
            shop.stand_in, shop.mailbox = stand_in, mailbox
            yield shop
    finally:
        smtp.stop()
        stand_in.shutdown()
        stand_in.server_close()


@pytest.fixture(scope="package")
def shop():
    with shop_with_providers() as shop:
        yield shop
