"""Routes by example, so that a pattern may be rewritten as long as it serves the same paths."""

import inspect
import re
from itertools import product
from uuid import UUID

from django.urls import URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

METHODS = ["DELETE", "GET", "PATCH", "POST", "PUT"]
SAMPLES = ["1", str(UUID(int=1)), "orders", "product", "14532d"]


def describe_routes():
    """The methods of each. Of the admin, the manual shows only the first page."""
    paths = {_example(regex) for regex in _walk(get_resolver().url_patterns)}
    return {p: methods_at(p) or ["GET"] for p in paths if not re.match("/admin/.", p)}


def methods_at(path):
    """None for a plain function that declares none, and so is handed all of them."""
    view = resolve(path).func
    if actions := getattr(view, "actions", None):
        return [method for method in METHODS if method.lower() in actions]
    if cls := getattr(view, "view_class", None):
        allowed = view.view_initkwargs.get("http_method_names", cls.http_method_names)
        return [m for m in METHODS if m.lower() in allowed and hasattr(cls, m.lower())]
    while inspect.isfunction(view):
        if listed := inspect.getclosurevars(view).nonlocals.get("request_method_list"):
            return [method for method in METHODS if method in listed]
        view = getattr(view, "__wrapped__", None)
    return None


def _walk(patterns, prefix=""):
    for each in patterns:
        regex = prefix + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from _walk(each.url_patterns, regex)
        else:
            yield regex


def _example(regex):
    template, names = normalize(regex)[0]
    for arguments in product(SAMPLES, repeat=len(names)):
        path = template % dict(zip(names, arguments, strict=True))
        if re.match(regex, path):
            return f"/{path}"
    raise ValueError(f"No sample fits {regex}.")
