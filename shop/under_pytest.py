"""Lets `shop.testing` act before pytest has loaded it.

pytest-django reads the settings and starts the apps before any conftest.py is imported. A plugin
that is named there would come after they had seen the real shop's data folder, servers and keys.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_PLUGIN = "shop.testing"


def before_settings() -> None:
    if "pytest_django" in sys.modules and (_PLUGIN in sys.modules or _is_named_in_a_conftest()):
        import_module(f"{_PLUGIN}.isolation").isolate_environment()


def before_apps() -> None:
    if "pytest_django" in sys.modules and _PLUGIN in sys.modules:
        import_module(f"{_PLUGIN}.isolation").isolate_settings()


def _is_named_in_a_conftest() -> bool:
    for file in _first_conftests():
        with suppress(OSError, SyntaxError, ValueError):
            nodes = ast.walk(ast.parse(file.read_bytes()))
            if any(isinstance(node, ast.Constant) and node.value == _PLUGIN for node in nodes):
                return True
    return False


def _first_conftests() -> Iterator[Path]:
    """Where pytest looks. If it finds the plugin elsewhere, that refuses to run."""
    for argument in [".", *sys.argv[1:]]:
        path = Path(argument.partition("::")[0]).absolute()
        with suppress(OSError):
            if path.exists():
                yield from (folder / "conftest.py" for folder in [path, *path.parents])
                yield from path.glob("test*/conftest.py")
