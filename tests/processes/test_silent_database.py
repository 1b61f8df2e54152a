"""A worker's connection, when PostgreSQL is slow, frozen or out of reach."""

import json
import subprocess

import pytest

from operations.runtime import programs
from tests.processes.proxies import freezing_proxy
from tests.processes.support import environment, manage

ASK = """
from django.db import OperationalError, connection
def ask(sql):
    try:
        connection.cursor().execute(sql)
        print("answered")
    except OperationalError:
        print("gave up")
    connection.close()
ask("SELECT 1")
ask({sql!r})
"""


def as_a_worker(tmp_path, url, sql):
    program = programs.python(
        "worker", "shop", "shell", "-v0", "-c", ASK.format(sql=sql), pool_size=1
    )
    settings = {"DATABASE_URL": f"{url}&connect_timeout=2", "SHOP_DATABASE_TIMEOUT_SECONDS": "1"}
    return subprocess.check_output(
        program.command_line(), env=environment(tmp_path, **settings), text=True, timeout=60
    ).splitlines()


def test_a_worker_gives_up_on_a_server_that_answers_nobody(shop, tmp_path):
    with freezing_proxy(shop.folder, tmp_path, at=b"freeze") as url:
        assert as_a_worker(tmp_path, url, "SELECT 'freeze'") == ["answered", "gave up"]


def test_a_worker_waits_for_a_long_statement(shop, tmp_path):
    url = shop.folder.database_url
    assert as_a_worker(tmp_path, url, "SELECT pg_sleep(3)") == ["answered", "answered"]


@pytest.mark.parametrize(("query", "milliseconds"), [("", 15_000), ("&tcp_user_timeout=9", 9)])
def test_every_connection_notices_a_network_that_drops_its_packets(
    shop, tmp_path, query, milliseconds
):
    code = (
        "import json; from django.db import connection; connection.connect();"
        " print(json.dumps(connection.connection.info.get_parameters()))"
    )
    url = shop.folder.database_url + query
    given = json.loads(manage(tmp_path, "shell", "-v0", "-c", code, DATABASE_URL=url).stdout)
    assert (given["tcp_user_timeout"], given["keepalives_idle"]) == (str(milliseconds), "5")
