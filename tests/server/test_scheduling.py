import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux is tuned.")

# In a process of its own, which lives until its input is closed.
WORKER = """
import json, os, sys, threading
from server.scheduling import schedule_as_one
os.sched_setaffinity(0, json.loads(sys.argv[1]))
schedule_as_one(among=int(sys.argv[2]))
def report():
    print(json.dumps([os.sched_getscheduler(0), sorted(os.sched_getaffinity(0))]), flush=True)
threading.Thread(target=report).start()
sys.stdin.read()
"""


@pytest.fixture
def cores():
    if len(available := sorted(os.sched_getaffinity(0))) < 2:
        pytest.skip("This needs two cores.")
    return available[:2]


@pytest.fixture
def start_worker(cores):
    def start(*, among):
        command = [sys.executable, "-c", WORKER, json.dumps(cores), str(among)]
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        workers.enter_context(worker)
        worker.policy, worker.cores = json.loads(worker.stdout.readline())
        return worker

    with ExitStack() as workers:
        yield start


def test_as_many_workers_as_cores_get_one_each_and_a_replacement_takes_the_free_one(
    start_worker, cores
):
    first, second = start_worker(among=2), start_worker(among=2)
    assert [first.cores, second.cores] == [cores[:1], cores[1:]]
    assert start_worker(among=2).cores == cores
    first.kill()
    first.wait()
    assert start_worker(among=2).cores == cores[:1]


@pytest.mark.parametrize("among", [1, 3])
def test_other_numbers_of_workers_share_the_cores(start_worker, cores, among):
    worker = start_worker(among=among)
    assert (worker.policy, worker.cores) == (os.SCHED_BATCH, cores)
