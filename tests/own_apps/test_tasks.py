"""A shop's own tasks, under a real worker and beat."""

import re
from datetime import datetime
from unittest.mock import Mock

import pytest
import time_machine
from celery.schedules import crontab

from operations.runtime import programs
from shop.celery import app
from shop.own_tasks import start_due_tasks
from tests.own_apps.support import ROOT, python_path
from tests.support.migrated import cloned_shop
from tests.support.racing import wait_until

LAST_RAN_LONG_AGO = """
from core import expiring_values
for name in ["hourly", "yearly"]:
    expiring_values.put(f"last run of {name}", "2020-01-01T00:00:00+00:00", 3600)
"""
SEND_A_CROWD = """
from club.tasks import dawdle
for _ in range(50):
    dawdle.delay("crowd")
from django.core.cache import cache
from core.sweeps import last_beat
from tests.support.racing import wait_until
for _ in range(2):
    cache.delete("worker-heartbeat")
    wait_until(last_beat, seconds=60)
"""


def test_expiry_finds_a_thread_when_all_other_tasks_have_their_share():
    sweeps = "".join(file.read_text() for file in ROOT.glob("*/tasks.py"))
    shares = map(int, re.findall(r"@sweep\(at_most=(\d+)", sweeps))
    assert sum(shares) + programs.OWN_TASK_THREADS < programs.WORKER_THREADS


def test_a_missed_night_is_made_up_and_a_lost_message_is_sent_again(monkeypatch):
    task = Mock(__module__="mine.tasks")
    monkeypatch.setitem(app.tasks, "mine", task)
    entry = {"task": "mine", "schedule": crontab(hour=3, minute=0)}
    monkeypatch.setitem(app.conf.beat_schedule, "nightly", entry)

    def sent_by(moment):
        with time_machine.travel(datetime.fromisoformat(f"2030-01-{moment}Z")):
            start_due_tasks(app)
        return task.apply_async.call_count

    moments = ["01T12:00", "02T02:59", "02T09:00:00", "02T09:00:30", "02T09:02"]
    assert list(map(sent_by, moments)) == [0, 0, 1, 1, 2]


@pytest.mark.slow
@pytest.mark.parametrize("is_embedded", [True, False])
def test_own_tasks_run_when_due_and_leave_room_for_the_shops(monkeypatch, is_embedded):
    monkeypatch.setenv("PYTHONPATH", python_path())
    with cloned_shop(DJANGO_SETTINGS_MODULE="club_settings", SHOP_SWEEP_SECONDS="1") as shop:
        notes = shop.folder.path / "notes"
        notes.touch()

        def times(word):
            return notes.read_text().split().count(word)

        shop.manage("shell", "-c", LAST_RAN_LONG_AGO)
        shop.start("worker", programs.worker(with_beat=is_embedded))
        if not is_embedded:
            shop.start("beat", programs.beat())
        wait_until(lambda: times("added") >= 4, seconds=60)
        assert [times(word) for word in ["hourly", "yearly", "slow-began"]] == [1, 1, 1]

        shop.manage("shell", "-c", SEND_A_CROWD)
        assert times("crowd-began") == programs.OWN_TASK_THREADS - 1
        (shop.folder.path / "go-on").touch()
        wait_until(lambda: times("crowd-ended") == 50, seconds=60)
        assert [times(word) for word in ["hourly", "yearly"]] == [1, 1]
