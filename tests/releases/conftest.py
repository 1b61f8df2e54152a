from contextlib import contextmanager
from typing import NamedTuple

import psycopg
import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection

from tests.releases import RECORDS, RELEASES
from tests.support.database import all_rows


class Upgrade(NamedTuple):
    release: str
    database: str
    rows_before: dict[str, list[dict]]


@pytest.fixture(scope="package", params=RELEASES)
def upgrade(request, django_db_setup, django_db_blocker):
    """A release's database, loaded and migrated once."""
    with django_db_blocker.unblock(), _new_database("released") as name:
        with _connected_to(name):
            with connection.cursor() as cursor:
                cursor.execute((RECORDS / request.param / "database.sql").read_text())
            before = all_rows()
            call_command("migrate", verbosity=0)
        with django_db_blocker.block():
            yield Upgrade(request.param, name, before)


@pytest.fixture
def upgraded_shop(upgrade, db):
    """The shop runs on a copy of that database for the length of the test."""
    with _new_database("upgraded", template=upgrade.database) as name, _connected_to(name):
        yield upgrade


@contextmanager
def _new_database(suffix, template="template0"):
    name = f"{connection.settings_dict['NAME']}_{suffix}"
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as server:
        server.execute(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
        try:
            yield name
        finally:
            server.execute(f'DROP DATABASE "{name}" WITH (FORCE)')


@contextmanager
def _connected_to(name):
    def switch(to):
        connection.close()
        connection.close_pool()
        connection.settings_dict["NAME"] = to
        ContentType.objects.clear_cache()

    usual = connection.settings_dict["NAME"]
    switch(name)
    try:
        yield
    finally:
        switch(usual)
