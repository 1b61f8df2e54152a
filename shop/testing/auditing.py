"""The shop's audit, without building the same queries anew for each of a thousand tests.

Most checks select the rows that are wrong, and Django takes far longer to write their SQL than
PostgreSQL takes to run it. So a check whose queries all came back empty is remembered as that SQL.
While the SQL still finds no row, the check would find nothing. Once it finds one, the check runs.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

from django.conf import settings
from django.db import connection

_PROJECT = Path(__file__).resolve().parents[2]
# A time is left out, since it may have come from the clock.
_CONSTANTS = (str, int, Decimal, type(None))


@contextmanager
def remembered_checks() -> Iterator[None]:
    with ExitStack() as patches:
        for module, check in _checks().items():
            patches.enter_context(patch.object(module, "differences", check))
        yield


@cache
def _checks() -> dict[ModuleType, "_RememberedCheck"]:
    patterns = [
        f"{app}/audit{end}" for app in settings.SHIPPED_APPS for end in (".py", "/[a-z]*.py")
    ]
    files = [file for pattern in patterns for file in _PROJECT.glob(pattern)]
    names = [".".join(file.relative_to(_PROJECT).with_suffix("").parts) for file in files]
    modules = [each for each in map(import_module, names) if hasattr(each, "differences")]
    return {module: _RememberedCheck(module.differences) for module in modules}


class _RememberedCheck:
    def __init__(self, check: Callable[[], Iterable[Any]]) -> None:
        self._check, self._any_row = check, ""

    def __call__(self) -> list[Any]:
        if self._any_row:
            with connection.cursor() as cursor:
                if cursor.execute(self._any_row).fetchone() is None:
                    return []
        queries: list[str | None] = []

        def note(execute: Any, sql: str, params: Any, many: bool, context: Any) -> Any:
            result = execute(sql, params, many, context)
            is_constant = all(isinstance(each, _CONSTANTS) for each in params or [])
            can_be_kept = is_constant and context["cursor"].rowcount == 0
            ops: Any = connection.ops
            queries.append(ops.compose_sql(sql, params) if can_be_kept else None)
            return result

        with connection.execute_wrapper(note):
            found = list(self._check())
        if queries and all(queries) and not found:
            self._any_row = " UNION ALL ".join(f"SELECT FROM ({sql}) AS found" for sql in queries)
        return found
