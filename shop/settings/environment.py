"""Reads environment variables, naming the variable when its value is wrong."""

import os
import re
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured


class _LiteralEnv(environ.Env):
    """django-environ takes `$abc` for another variable's name, but a password can begin so."""

    def get_value(self, var: str, cast: Any = None, *args: Any, **kwargs: Any) -> Any:
        if (text := os.environ.get(var, "")).startswith("$"):
            return self.parse_value(text, cast)
        return super().get_value(var, cast, *args, **kwargs)


env = _LiteralEnv()


def whole_number(name: str, default: int, *, minimum: int = 1) -> int:
    text = env.str(name, "").strip()
    if not text:
        return default
    if not text.isdecimal() or int(text) < minimum:
        raise ImproperlyConfigured(f"{name} must be a whole number from {minimum}, not {text!r}.")
    return int(text)


def whole_number_or_never(name: str, default: int | str) -> int | str:
    text = env.str(name, "").strip().lower() or str(default)
    if text != "never" and not text.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number or never, not {text!r}.")
    return text if text == "never" else int(text)


def switch(name: str, *, default: bool) -> bool:
    text = env.str(name, "").strip().lower()
    if not text:
        return default
    if text in {"on", "true", "yes", "1"}:
        return True
    if text in {"off", "false", "no", "0"}:
        return False
    raise ImproperlyConfigured(f"{name} must be on or off, not {text!r}.")


def host_names(name: str) -> list[str]:
    """Such as `plausible.io` or `*.example.com`. A pasted `https://` and last slash are dropped."""
    given = env.str(name, "").lower().replace(",", " ").split()
    hosts = [each.removeprefix("https://").removesuffix("/") for each in given]
    for host in hosts:
        if not re.fullmatch(r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)+(:[0-9]{1,5})?", host):
            raise ImproperlyConfigured(f"{name} takes hosts such as plausible.io, not {host!r}.")
    return hosts


def named_urls(name: str) -> dict[str, str]:
    """`name=URL` pairs between spaces or commas. A URL may have commas of its own."""
    pairs = re.split(r"[\s,]*\s[\s,]*|,(?=\w+=https?:)", env.str(name, "").strip(" ,\n"))
    urls: dict[str, str] = {}
    for pair in filter(None, pairs):
        key, equals, url = pair.partition("=")
        if not equals or key in urls:
            raise ImproperlyConfigured(f"{name} takes name=URL once for each name, not {pair!r}.")
        urls[key] = url
    return urls
