"""One real drop on several hosts, its control, and proof that its own checks see damage."""

import re
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import httpx
import pytest

from benchmarks.cluster.bank import Bank
from benchmarks.cluster.bucket import photo_problems
from benchmarks.cluster.hosts import what_is_missing
from benchmarks.cluster.line import Person, Record, Step
from benchmarks.cluster.verdict import Outage, outage, queue_problems, with_record_of
from benchmarks.drill.checks import broken_promises
from operations.runtime.folders import DataFolder
from tests.faults.test_drill import BOOKS, HISTORY
from tests.support.migrated import copy_migrated_database


@pytest.fixture(autouse=True)
def db():
    """The hosts have databases of their own."""


@pytest.fixture
def run(tmp_path):
    if missing := what_is_missing():
        pytest.skip(f"Several hosts need {missing}.")
    copy_migrated_database(folder := DataFolder(tmp_path))
    command = [sys.executable, "-m", "benchmarks.cluster", f"--database={folder.postgres}"]

    def run(*options):
        finished = subprocess.run(
            ["env", f"TMPDIR={tmp_path}", *command, "--no-costs", *options],
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
        )
        return finished.returncode, finished.stdout + finished.stderr

    return run


def kinds(problems):
    return {problem.partition(":")[0] for problem in problems}


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_drop_on_several_hosts_breaks_no_promise_and_leaves_nothing(run, tmp_path):
    status, printed = run()
    assert status == 0, printed
    assert sorted(re.findall(r"(\w+): no order for", printed)) == ["cut", "failover", "restart"]
    assert [each.name for each in tmp_path.iterdir()] == ["postgres"]


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_control_an_asynchronous_standby_loses_orders(run):
    status, printed = run("--asynchronous", "--faults", "failover")
    assert (status, "Lost order: " in printed) == (1, True), printed


# The first two asked at once, so either may be ahead. The third came after both.
PEOPLE = [
    Person("a", 0, 2, waited=True, turn_ends_at=302, ordered_at=4),
    Person("b", 1, 2, waited=True, turn_ends_at=301, ordered_at=5),
    Person("c", 3, 4, waited=True, turn_ends_at=303, ordered_at=12),
]


@pytest.mark.parametrize(
    ("damage", "found"),
    [
        ({}, set()),
        ({"turn_ends_at": 301.5}, {"Jumped the queue"}),
        ({"turn_ends_at": None, "last_heard": "none"}, {"Lost place"}),
        ({"ordered_at": None, "last_heard": "not_admitted"}, {"Lost turn"}),
    ],
)
def test_damage_to_the_queue_is_seen(damage, found):
    assert kinds(queue_problems([*PEOPLE[:2], replace(PEOPLE[2], **damage)])) == found


def test_a_queue_in_which_nobody_waited_proves_nothing():
    assert kinds(queue_problems([replace(each, waited=False) for each in PEOPLE])) == {"No queue"}


def test_a_fault_is_charged_with_every_gap_and_wait_that_overlaps_it():
    steps = [Step(0, 5.5, failures=9), Step(5, 11, failures=2), Step(9, 10, failures=1)]
    assert outage("cut", 6, 10, Record(PEOPLE, steps)) == Outage("cut", 7, 6, 3)
    assert outage("cut", 20, 32, Record(PEOPLE, [Step(21)])) == Outage("cut", 20, 11, 0)


@pytest.mark.parametrize(
    ("book", "entry", "found"),
    [
        ("charges", {"id": "pay-c", "order": 3}, set()),
        ("charges", {"id": "new", "order": 3, "declined": True}, set()),
        ("charges", {"id": "new", "order": 3, "until": 0}, set()),
        ("charges", {"id": "new", "order": 99}, {"Unrecorded charge"}),
        (
            "charges",
            {"id": "new", "order": 3},
            {"Unrecorded charge", "Double charge", "Wrong money"},
        ),
        ("refunds", {"id": "new", "order": 3}, {"Unrecorded refund", "Wrong money"}),
    ],
)
def test_the_banks_own_record_is_what_counts(book, entry, found):
    bank = Bank()
    for name, movements in [("charges", BOOKS.charges), ("refunds", BOOKS.repayments)]:
        for movement in movements:
            bank.answer(name, vars(movement))
    bank.answer(book, {**entry, "amount": 100})
    assert kinds(broken_promises(HISTORY, with_record_of(bank, BOOKS))) == found


@pytest.mark.parametrize(
    ("status", "content", "found"),
    [(200, b"red", set()), (404, b"red", {"Lost photo"}), (200, b"blue", {"Lost photo"})],
)
def test_a_photo_that_the_other_host_lacks_is_seen(monkeypatch, status, content, found):
    def answer(request):
        if request.method == "POST":
            return httpx.Response(201, json={"url": "/uploads/a.jpg"})
        if request.url.host == "other":
            return httpx.Response(status, content=content)
        return httpx.Response(200, content=b"red")

    monkeypatch.setattr(
        httpx, "Client", partial(httpx.Client, transport=httpx.MockTransport(answer))
    )
    assert kinds(photo_problems("token", 1, "uploader", "other")) == found
