"""Tells Linux that a web process's threads take turns, as only one runs Python at a time."""

import os
import socket
import sys
from contextlib import suppress

_claims: list[socket.socket] = []  # Open for as long as the process lives.


def schedule_as_one(*, among: int) -> None:
    """Call before any thread starts, in each of the `among` processes that one server runs."""
    # A purchase waits for the GIL after each statement, by default for 5 ms behind each thread.
    sys.setswitchinterval(0.001)
    if sys.platform != "linux":
        return
    with suppress(OSError):  # A container may forbid these calls, which only gain speed.
        # A thread that wakes would otherwise push aside the one whose GIL it must then wait for.
        if os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        # With cores to spare, or too few, the kernel spreads the work better.
        if len(cores := os.sched_getaffinity(0)) == among:
            os.sched_setaffinity(0, _claim_one_of(cores))


def _claim_one_of(cores: set[int]) -> set[int]:
    """A name in the abstract socket namespace is a lock that needs no file and ends with us."""
    claim = socket.socket(socket.AF_UNIX)
    _claims.append(claim)
    for core in sorted(cores):
        with suppress(OSError):
            claim.bind(f"\0rushcart-web-{os.getppid()}-core-{core}")
            return {core}
    return cores
