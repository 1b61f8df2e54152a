"""What a shop's own apps asked for and would not get."""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.urls import Resolver404, URLPattern, URLResolver, resolve
from django.urls.resolvers import RoutePattern

from core.own_apps import own_urlconfs


def check_schedule(**kwargs: Any) -> list[CheckMessage]:
    if "shop.celery" not in sys.modules and not settings.CELERY_BEAT_SCHEDULE:
        return []  # Nothing can have added an entry, and most commands are spared loading Celery.
    from shop.celery import app
    from shop.own_tasks import is_for_another_queue, own_entries, read_entry

    found: list[CheckMessage] = []
    for name, written in own_entries(app).items():
        try:
            entry = read_entry(app, name, written)
            entry.is_due()
        except Exception as error:
            hint = 'Give it a "task", and a "schedule" of seconds, a timedelta or a crontab.'
            message = f"Beat cannot read its entry {name!r}: {error}"
            found.append(Error(message, hint, id="shop.E020"))
            continue
        if is_for_another_queue(app, entry):
            message = f"Beat sends {name!r} to a queue that the shop's workers do not read."
            found.append(Warning(message, "Run a worker of your own for it.", id="shop.W022"))
        elif entry.task not in app.tasks:
            message = f"Beat's entry {name!r} names {entry.task!r}, a task that no worker knows."
            hint = "Put it in the tasks.py of an app in SHOP_APPS, and give its whole dotted name."
            found.append(Error(message, hint, id="shop.E021"))
    return found


def check_own_urls(**kwargs: Any) -> list[CheckMessage]:
    if not (urlconfs := own_urlconfs()):
        return []
    found: list[CheckMessage] = []
    routes = import_module("shop.urls").urlpatterns
    own = [each for each in routes if _module_of(each) in urlconfs]
    taken = set(_names(each for each in routes if each not in own))
    for included in own:
        urlconf = _module_of(included)
        for name in sorted(taken.intersection(_names([included]))):
            message = f"{urlconf} uses the name {name!r}, and would take the shop's links to it."
            found.append(Error(message, "Give that module its own app_name.", id="shop.E023"))
        for path, view in _fixed_paths([included], "/"):
            if _view_at(path) not in {view, None}:
                message = f"{urlconf} has {path}, but an earlier route answers there."
                hint = "Choose another address. An admin page belongs in ModelAdmin.get_urls."
                found.append(Warning(message, hint, id="shop.W024"))
    return found


def _module_of(route: URLPattern | URLResolver) -> str:
    return getattr(getattr(route, "urlconf_module", None), "__name__", "")


def _names(routes: Iterable[URLPattern | URLResolver]) -> Iterator[str]:
    for route in routes:
        if isinstance(route, URLPattern):
            yield from filter(None, [route.name])
        elif route.namespace:
            yield f"{route.namespace}:"
        else:
            yield from _names(route.url_patterns)


def _fixed_paths(routes: Iterable[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for route in routes:
        if isinstance(route.pattern, RoutePattern) and "<" not in str(route.pattern):
            if isinstance(route, URLPattern):
                yield f"{prefix}{route.pattern}", route.callback
            else:
                yield from _fixed_paths(route.url_patterns, f"{prefix}{route.pattern}")


def _view_at(path: str) -> Any:
    try:
        return resolve(path, "shop.urls").func
    except Resolver404:
        return None
