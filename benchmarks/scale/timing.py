"""Runs the survey inside a shop. Processor time, unlike the clock's, holds on a busy machine."""

import json
import re
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from django.core.cache import cache
from django.core.management import CommandError
from django.db import connection

from benchmarks.scale.items import Item, Survey

MOST_SECONDS = 60


class _TooLong(BaseException):
    """No `Exception`, which a view or a task would catch."""


def time_all(results: str, postgres_pid: int, seed: int, matching: str) -> None:
    signal.signal(signal.SIGPROF, _give_up)
    postgres, file = psutil.Process(postgres_pid), Path(results)
    items = Survey(seed, file.parent).items()
    timings = {each.name: _time(each, postgres) for each in items if re.search(matching, each.name)}
    file.write_text(json.dumps(timings))


def _time(item: Item, postgres: psutil.Process) -> dict[str, Any]:
    if isinstance(item.run, str):
        return {"outcome": f"not timed: {item.run}"}
    timing = _once(item.run, postgres)
    # A first run may have imported modules and compiled templates, which a server does once.
    if item.is_repeatable and 0.1 < timing["seconds"] < 2:
        timing = _once(item.run, postgres)
    return timing | {"input": item.input}


def _once(run: Callable[[], str], postgres: psutil.Process) -> dict[str, Any]:
    statements = 0

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal statements
        statements += 1
        return execute(*arguments)

    cache.clear()
    database, python = _seconds_of(postgres), time.process_time()
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        with connection.execute_wrapper(count):
            outcome = run()
    except _TooLong:
        outcome = f"stopped after {MOST_SECONDS} s"
    except (CommandError, SystemExit) as refusal:
        outcome = f"refused: {str(refusal)[:80]}"
    except Exception as error:
        outcome = f"crashed: {error!r:.120}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    python = time.process_time() - python
    database = max(_seconds_of(postgres) - database, 0)
    connection.close()
    seconds = {"seconds": python + database, "in_database": database}
    return seconds | {"statements": statements, "outcome": outcome}


def _seconds_of(postgres: psutil.Process) -> float:
    """Of all its processes. Those that have ended are in their parent's figures."""
    seconds = sum(postgres.cpu_times()[:4])
    for child in postgres.children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return float(seconds)


def _give_up(*_signal: object) -> None:
    raise _TooLong
