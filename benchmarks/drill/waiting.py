import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class GaveUp(Exception):
    """The shop did not get to where it should have got by itself."""


def poll(condition: Callable[[], T], seconds: float) -> T:
    """The condition's first true value, or its last false one."""
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return result


def wait_for(condition: Callable[[], T | None], what: str, *, seconds: float = 60) -> T:
    if result := poll(condition, seconds):
        return result
    raise GaveUp(f"Waited {seconds:.0f} s for {what}.")
