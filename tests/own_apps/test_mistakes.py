"""What an app asks for and cannot have is said at once."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from backoffice.roles import grant
from core.events import add_topic, handles, record_event
from shop.celery import app
from shop.installing import install_own_apps, require_installed
from shop.own_app_checks import check_schedule
from tests.own_apps.support import python_path
from tests.processes.support import manage, refusal


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["no.such.app"], "was not found"),
        (["shop.apps.NoConfig"], "was not found"),
        (["./loyalty"], "takes names such as"),
        (["reports"], "a part of Rushcart"),
        ("loyalty", "must be a list"),
    ],
)
def test_a_wrong_name_is_explained(settings, names, words):
    settings.SHOP_APPS = names
    with pytest.raises(ImproperlyConfigured, match=words):
        install_own_apps()


def test_an_app_that_could_not_be_installed_is_not_passed_over(settings):
    settings.SHOP_APPS = ["json"]
    with pytest.raises(ImproperlyConfigured, match="was not installed"):
        require_installed()


def test_a_command_says_it_in_one_line(tmp_path):
    assert "SHOP_APPS has loyality" in refusal(manage(tmp_path, "check", SHOP_APPS="loyality"))


def check_app(folder, monkeypatch, urls):
    (folder / "mine").mkdir()
    (folder / "mine/__init__.py").touch()
    (folder / "mine/urls.py").write_text(urls)
    monkeypatch.setenv("PYTHONPATH", python_path(folder))
    return manage(folder, "check", SHOP_APPS="mine, club.apps.ClubConfig").stderr


def test_a_broken_urls_module_is_not_swallowed(tmp_path, monkeypatch):
    assert "No module named 'missing'" in check_app(tmp_path, monkeypatch, "import missing")


def test_check_names_routes_that_clash_with_the_shops(tmp_path, monkeypatch):
    urls = "from django.urls import path\nurlpatterns = [path('in/', print, name='account_login')]"
    said = check_app(tmp_path, monkeypatch, urls)
    assert "mine.urls uses the name 'account_login'" in said
    assert "club.urls has /cart/, but an earlier route" in said
    assert "/hello/" not in said


@pytest.mark.parametrize(
    ("entry", "found"),
    [
        ({"task": "operations.tasks.audit", "schedule": 60}, []),
        ({"task": "no.such.task", "schedule": 60}, ["shop.E021"]),
        ({"task": "operations.tasks.audit"}, ["shop.E020"]),
        ({"task": "operations.tasks.audit", "schedule": "daily"}, ["shop.E020"]),
        ({"task": "theirs", "schedule": 60, "options": {"queue": "other"}}, ["shop.W022"]),
    ],
)
def test_check_reads_the_schedule(monkeypatch, entry, found):
    monkeypatch.setitem(app.conf.beat_schedule, "mine", entry)
    assert [each.id for each in check_schedule()] == found


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: handles("order.payed")(refusal), "is no topic"),
        (lambda: handles("order.paid")(lambda event: None), "top of its module"),
        (lambda: handles(refusal), "Name the topics"),
        (lambda: add_topic("x" * 65), "up to 64"),
        (lambda: record_event("mine.unheard", {}), "is no topic"),
        (lambda: record_event("order.paid", {}), "Only the shop's services"),
        (lambda: grant("Suport", "orders.view_order"), "none of the roles"),
        (lambda: grant("Support", "orders.see_order"), "No model has"),
    ],
)
def test_a_slip_in_events_or_roles_is_refused(mistake, words):
    with pytest.raises((ImproperlyConfigured, ValueError), match=words):
        mistake()
