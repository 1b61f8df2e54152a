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
    "AWS_SECRET_ACCESS_KEY": "live_key",
}


def try_pytest(folder, *arguments, **settings):
    env = environment(folder / "real", PYTHONPATH=python_path(), **REAL_SHOP, **settings)
    env = {name: value for name, value in env.items() if not name.startswith(("TEST_", "PYTEST_"))}
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error::pytest.PytestWarning"]
    return subprocess.run(
        [*command, *arguments], cwd=folder, env=env, capture_output=True, text=True
    )


def run_pytest(folder, *arguments, **settings):
    run = try_pytest(folder, *arguments, **settings)
    assert run.returncode == 0, run.stdout + run.stderr
    assert not (folder / "real").exists()


@pytest.mark.slow
def test_the_example_passes_its_own_tests(tmp_path):
    shutil.copy(ROOT / "examples/loyalty/tests/test_points.py", tmp_path)
    run_pytest(tmp_path, "-p", "shop.testing", SHOP_APPS="loyalty")


def test_an_app_is_tested_in_safety_though_pytest_django_starts_before_the_plugin(tmp_path):
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["shop.testing"]')
    shutil.copy(WORKSHOP / "checks/check_club.py", tmp_path / "test_club.py")
    run_pytest(tmp_path, DJANGO_SETTINGS_MODULE="live_settings")


@pytest.mark.parametrize("arguments", [["-p", "shop.testing"], []])
def test_a_settings_module_cannot_bring_the_real_variables_back(tmp_path, arguments):
    """As one that loads a `.env` file would. The tests delete their data folder at the end."""
    real = {**REAL_SHOP, "SHOP_DATA_DIR": str(tmp_path / "real"), "SHOP_S3_BUCKET": "live_bucket"}
    load = f"os.environ.update({real})"
    (tmp_path / "own.py").write_text(f"import os\n{load}\nfrom club_settings import *\n{load}")
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/conftest.py").write_text('pytest_plugins = ["shop.testing"]')
    shutil.copy(WORKSHOP / "checks/check_club.py", tmp_path / "tests/test_club.py")
    run_pytest(tmp_path, *arguments, "--ds=own", "-k", "nothing_leads")


def test_a_plugin_that_could_not_be_foreseen_refuses_to_run(tmp_path):
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["go_between"]')
    (tmp_path / "go_between.py").write_text('pytest_plugins = ["shop.testing"]')
    run = try_pytest(tmp_path, DJANGO_SETTINGS_MODULE="live_settings", SECRET_KEY="live_key")
    assert run.returncode == pytest.ExitCode.USAGE_ERROR
    [line] = run.stderr.strip().splitlines()
    assert "-p shop.testing" in line


@pytest.mark.slow
def test_the_gateway_suite_runs_on_a_shops_own_gateway(tmp_path):
    conftest = 'from shop.testing.factories import *\npytest_plugins = ["shop.testing"]'
    (tmp_path / "conftest.py").write_text(conftest)
    shutil.copy(WORKSHOP / "checks/check_gateway.py", tmp_path / "test_gateway.py")
    run_pytest(tmp_path)


def test_an_app_works_from_installed_apps_with_a_urlconf_and_handlers_in_the_settings(tmp_path):
    shutil.copy(WORKSHOP / "checks/check_by_hand.py", tmp_path / "test_by_hand.py")
    run_pytest(tmp_path, "-p", "shop.testing", "--ds=by_hand_settings")
