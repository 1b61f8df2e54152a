"""pytest as a shop's developer runs it: in another folder, with the real shop's variables set."""

import shutil
import subprocess
import sys

import pytest

from tests.own_apps.support import ROOT, WORKSHOP, python_path
from tests.processes.support import environment

REAL_SHOP = {
    "DATABASE_URL": "postgres:///live?host=/nonexistent",
    "REDIS_URL": "unix:///nonexistent/redis.sock",
    "SHOP_URL": "https://shop.example",
    "SHOP_GATEWAY": "toss",
    "TOSS_SECRET_KEY": "live_sk_key",
    "EMAIL_URL": "filemail:////nonexistent",
}


def run_pytest(folder, *arguments, **settings):
    env = environment(folder / "real", PYTHONPATH=python_path(), **REAL_SHOP, **settings)
    env = {name: value for name, value in env.items() if not name.startswith(("TEST_", "PYTEST_"))}
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error::pytest.PytestWarning"]
    run = subprocess.run(
        [*command, *arguments], cwd=folder, env=env, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert not (folder / "real").exists()


@pytest.mark.slow
def test_the_example_passes_its_own_tests(tmp_path):
    shutil.copy(ROOT / "examples/loyalty/tests/test_points.py", tmp_path)
    run_pytest(tmp_path, "-p", "shop.testing", SHOP_APPS="loyalty")


def test_an_app_is_tested_in_safety_even_if_django_has_read_the_real_settings(tmp_path):
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["shop.testing"]')
    shutil.copy(WORKSHOP / "checks/check_club.py", tmp_path / "test_club.py")
    run_pytest(tmp_path, DJANGO_SETTINGS_MODULE="live_settings")


@pytest.mark.slow
def test_the_gateway_suite_runs_on_a_shops_own_gateway(tmp_path):
    conftest = 'from shop.testing.factories import *\npytest_plugins = ["shop.testing"]'
    (tmp_path / "conftest.py").write_text(conftest)
    shutil.copy(WORKSHOP / "checks/check_gateway.py", tmp_path / "test_gateway.py")
    run_pytest(tmp_path)
