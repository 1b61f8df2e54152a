"""What stands in a command's way is named in one line."""

import re
import socket
import sys
from pathlib import Path

import pytest

from operations.runtime.binaries import program
from operations.runtime.network import LOOPBACK, free_port
from operations.runtime.programs import CannotStart
from tests.processes.support import manage, refusal


@pytest.fixture
def taken_port():
    with socket.create_server((LOOPBACK, 0)) as server:
        yield server.getsockname()[1]


@pytest.mark.parametrize("command", ["up", "web"])
def test_a_taken_port(shop, taken_port, tmp_path, command):
    url = shop.folder.database_url
    finished = manage(tmp_path, command, "--port", taken_port, DATABASE_URL=url)
    assert f"Port {taken_port} is taken" in refusal(finished)


def test_a_failed_download(channel, tmp_path):
    settings, asked = channel
    finished = manage(tmp_path, "up", "--port", free_port(), **settings)
    notice, failure = finished.stderr.splitlines()
    assert (finished.returncode, notice) == (1, "Downloading PostgreSQL and Valkey, once.")
    assert "Could not download" in failure
    assert asked


def test_the_downloaders_threads_never_run_in_the_shops_own_process(channel, monkeypatch):
    """They outlive a download, and now and then abort an interpreter that is shutting down."""
    settings, asked = channel
    for name, value in {**settings, "no_proxy": LOOPBACK}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(CannotStart, match=r"Could not download .*repodata"):
        program("postgres")
    assert asked
    assert "rattler" not in sys.modules


def test_an_embedded_database_that_is_down(tmp_path):
    assert "Start the shop with `up`" in refusal(manage(tmp_path, "audit"))


def test_an_outside_database_that_is_down(tmp_path):
    url = f"postgres://shop:hush@/shop?host={tmp_path}"
    line = refusal(manage(tmp_path, "expire_reservations", DATABASE_URL=url))
    assert "DATABASE_URL is down" in line
    assert "hush" not in line


@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        ("SHOP_HOLD_SECONDS", "0", "SHOP_HOLD_SECONDS"),
        ("SHOP_CURRENCY", "dollars", "SHOP_CURRENCY"),
        ("SHOP_TIME_ZONE", "Nowhere", "SHOP_TIME_ZONE"),
        ("SHOP_URL", "shop.example", "SHOP_URL"),
        ("SHOP_RATE_LIMITS", "maybe", "SHOP_RATE_LIMITS"),
        ("DATABASE_URL", "sqlite:///shop.db", "DATABASE_URL"),
        ("ALLOWED_HOSTS", "shop.example", "SHOP_GATEWAY"),
    ],
)
def test_a_bad_setting(tmp_path, name, value, named):
    assert named in refusal(manage(tmp_path, "check", **{name: value}))


@pytest.mark.parametrize("asked", [["--version"], ["version"], ["migrate", "--version"]])
def test_the_version_is_the_newest_in_the_changelog_and_needs_no_settings(tmp_path, asked):
    finished = manage(tmp_path / "shop", *asked, SHOP_LOG_FORMAT="wrong")
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    assert finished.stdout == re.search(r"^## (\S+)", changelog, re.MULTILINE)[1] + "\n"
    assert not (tmp_path / "shop").exists()
