"""Reports errors to Sentry. It is imported only when `SENTRY_DSN` is set.

No pattern can tell a name or a street from other text, so nothing that came from a request or a
row is sent at all: only what is written in the code. The request id finds the rest in the log.
"""

import copy
import logging
import time
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any, cast

import psycopg
import sentry_sdk
from sentry_sdk.integrations.atexit import AtexitIntegration
from sentry_sdk.integrations.dedupe import DedupeIntegration
from sentry_sdk.integrations.excepthook import ExcepthookIntegration
from sentry_sdk.types import Event, Hint

from shop import __version__
from shop.logs import RequestContext

# For each fault in each process, since a whole crowd may meet the same one.
MOST_A_MINUTE = 10
WITHHELD = "(The text is in the shop's log.)"

_SENT_FIELDS = {
    *("event_id", "timestamp", "platform", "sdk", "release", "environment", "server_name"),
    *("level", "logger", "message", "transaction", "tags", "exception", "threads"),
}
# Python words these from names in the code.
_ABOUT_CODE = (AttributeError, ImportError, NameError, RecursionError, ZeroDivisionError)


class SentryHandler(logging.Handler):
    """Django, Celery, asyncio and the shop's server all log the errors that they catch."""

    def __init__(self, dsn: str) -> None:
        super().__init__(logging.ERROR)
        self._minute, self._sent = 0.0, Counter[object]()
        if not sentry_sdk.is_initialized():  # Django may set up its logging more than once.
            _start(dsn)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            error = record.exc_info[1] if record.exc_info else None
            if not _is_refusal(record, error) and self._has_allowance(record, error):
                _report(record, error)
        except Exception:
            self.handleError(record)

    def _has_allowance(self, record: logging.LogRecord, error: BaseException | None) -> bool:
        if (minute := time.monotonic() // 60) != self._minute:
            self._minute, self._sent = minute, Counter()
        raised_at = [(frame.f_code, line) for frame, line in _frames_of(error)][-1:]
        fault = (record.pathname, record.lineno, type(error), *raised_at)
        self._sent[fault] += 1
        return self._sent[fault] <= MOST_A_MINUTE


def _start(dsn: str) -> None:
    sentry_sdk.init(
        dsn,
        release=f"rushcart@{__version__}",
        # The others read requests, SQL and tasks' arguments, and add headers to outgoing calls.
        default_integrations=False,
        auto_enabling_integrations=False,
        integrations=[
            ExcepthookIntegration(),
            DedupeIntegration(),
            AtexitIntegration(callback=lambda pending, timeout: None),
        ],
        data_collection={"stack_frame_variables": False},
        auto_session_tracking=False,
        before_send=_without_data,
    )


def _is_refusal(record: logging.LogRecord, error: BaseException | None) -> bool:
    """Django logs every 503 as an error, and also bad requests such as one for another host."""
    is_busy = getattr(record, "status_code", None) == 503 and error is None
    return is_busy or record.name.startswith("django.security.")


def _report(record: logging.LogRecord, error: BaseException | None) -> None:
    RequestContext().filter(as_logged := copy.copy(record))
    callers = traceback.walk_stack(None)
    event: Event = {
        "level": "error",
        "logger": record.name,
        "message": record.msg if _is_written_in(callers, record.msg) else WITHHELD,
    }
    if match := getattr(getattr(record, "request", None), "resolver_match", None):
        event["transaction"] = f"/{match.route}"  # The pattern, since a path may be a secret link.
    with sentry_sdk.new_scope() as scope:
        if request_id := vars(as_logged)["request_id"]:
            scope.set_tag("request_id", request_id)
        if error is None:
            sentry_sdk.capture_event(event)
        else:
            scope.add_event_processor(lambda made, hint: made | event)
            sentry_sdk.capture_exception(error)


def _without_data(event: Event, hint: Hint) -> Event:
    sent: dict[str, Any] = {name: value for name, value in event.items() if name in _SENT_FIELDS}
    errors = list(_chain(hint["exc_info"][1])) if "exc_info" in hint else []
    harmless = {str(error) for error in errors if _has_harmless_text(error)}
    for described in sent.get("exception", {}).get("values", []):
        if described.get("value") not in harmless:
            described["value"] = WITHHELD
    for error in errors:
        if isinstance(error, psycopg.Error) and error.diag.constraint_name:
            sent.setdefault("tags", {})["constraint"] = error.diag.constraint_name
    return cast(Event, sent)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _has_harmless_text(error: BaseException) -> bool:
    return type(error) in _ABOUT_CODE or _is_written_in(_frames_of(error), str(error))


def _frames_of(error: BaseException | None) -> Iterator[tuple[FrameType, int]]:
    return traceback.walk_tb(error.__traceback__ if error else None)


def _is_written_in(frames: Iterable[tuple[FrameType, int]], text: object) -> bool:
    """Whether it is a literal of one of these functions, and so holds no data."""
    return isinstance(text, str) and any(text in frame.f_code.co_consts for frame, _ in frames)
