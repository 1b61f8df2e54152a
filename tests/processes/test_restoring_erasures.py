"""A backup is older than an erasure, and is restored."""

import shutil

import psycopg
import pytest

from tests.support.migrated import cloned_shop

BUY = """
from tests.privacy.people import *
from tests.support.addresses import NEW_YORK
regular()
account("zqmark.idle@example.com")
open_early(upcoming_variant(), emails=["zqmark.invited@example.com"])
pay(place(make_variant(), customer=account("zqmark.waiting@example.com"), **TERMS))
place(make_variant(), customer=account("staying@example.com"), address=NEW_YORK)
"""
ERASE = """
from orders.models import Order
from privacy.erasing import erase_by_email
from shop.testing.shopping import ship
ship(Order.objects.get(status="paid"))
for name in ["now", "idle", "invited", "waiting"]:
    assert erase_by_email(email=f"zqmark.{name}@example.com", actor="clerk")
"""
LOOK = """
from tests.privacy.people import *
from privacy.models import Erasure
print(traces(), *User.objects.values_list("email", flat=True), Erasure.objects.count())
"""
NOBODY_IS_BACK = "set() staying@example.com 4"


def run(shop, code):
    code = f"from django.test.utils import setup_test_environment as setup; setup()\n{code}"
    return shop.manage("shell", "--no-imports", "-c", code).stdout.strip()


def lose_the_database(shop):
    with psycopg.connect(shop.folder.database_url) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")


@pytest.fixture(scope="module")
def erased(tmp_path_factory):
    """A shop, and its backup from before the erasures."""
    backup = str(tmp_path_factory.mktemp("backups") / "shop.dump")
    with cloned_shop(SHOP_RATE_LIMITS="off") as shop:
        run(shop, BUY)
        shop.manage("backup", backup)
        run(shop, ERASE)
        yield shop, backup


@pytest.mark.parametrize("lost", ["the database", "the journal"])
def test_whoever_was_erased_since_the_backup_is_erased_again(erased, lost):
    shop, backup = erased
    journal = shop.folder.path / "erasures.jsonl"
    if lost == "the database":
        lose_the_database(shop)
    else:
        journal.unlink(missing_ok=True)  # As when another host made the erasures.

    said = shop.manage("restore", backup, "--noinput").stdout

    assert run(shop, LOOK) == NOBODY_IS_BACK
    assert "is paid, and has yet to be shipped or cancelled" in said
    assert "zqmark" not in journal.read_text()
    assert shop.audit() == []


def test_another_shops_customers_with_the_same_numbers_stay(erased, tmp_path):
    with cloned_shop(SHOP_RATE_LIMITS="off") as other:
        run(other, BUY)
        other.manage("backup", backup := str(tmp_path / "other.dump"))
        shutil.copy(erased[0].folder.path / "erasures.jsonl", other.folder.path)
        other.manage("restore", backup, "--noinput")
        assert run(other, LOOK).count("zqmark.") == 3
