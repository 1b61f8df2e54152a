import gettext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import Error, Warning
from django.utils.translation import to_locale

from core.mail import mail_leaves_the_server
from core.shared_pages import rerouted_paths, shared_seconds, unskippable_middleware

_LOCALE = Path(__file__).with_name("locale")


def check_languages(**kwargs: Any) -> list[Warning]:
    return [
        Warning(
            f"SHOP_LANGUAGES has {code!r}, but the shop has no translation into it, so most text "
            "will be in another language.",
            hint="Remove it, or put a compiled catalogue in a folder that LOCALE_PATHS names.",
            id="shop.W001",
        )
        for code in settings.SHOP_LANGUAGES
        if code.partition("-")[0] != "en" and not _has_catalogue(code)
    ]


def _has_catalogue(code: str) -> bool:
    """Django's own catalogues do not count, since they have none of the shop's text."""
    folders: list[str | Path] = [_LOCALE, *settings.LOCALE_PATHS]
    return any(gettext.find("django", folder, [to_locale(code)]) for folder in folders)


def check_mail(**kwargs: Any) -> list[Error]:
    if mail_leaves_the_server():
        return []
    message = "No mail leaves the shop, so nobody gets a receipt, a sign-in code or a reset link."
    return [Error(message, "Set EMAIL_URL to your mail server.", id="shop.E001")]


def check_proxy(**kwargs: Any) -> list[Error]:
    if not settings.SECURE_SSL_REDIRECT or settings.SECURE_PROXY_SSL_HEADER:
        return []
    message = (
        "SHOP_URL is https, but the shop trusts no proxy. Every page would redirect to itself, "
        "and all visitors would share one rate limit."
    )
    hint = "Set SHOP_PROXY_COUNT to the number of proxies, or start with `up --domain`."
    return [Error(message, hint, id="shop.E002")]


def check_fast_paths(**kwargs: Any) -> list[Warning]:
    """Says which of the ways that a crowd is served are off, and why."""
    warnings = []
    if names := unskippable_middleware():
        pages = "shared pages for visitors with a session" if shared_seconds() else "shared pages"
        message = (
            f"{', '.join(names)} must see every request, so these are off: {pages}, batched calls, "
            "joins and orders, the API's short way past the middleware, and reused fragments."
        )
        hint = (
            "Name it in SHOP_SKIPPABLE_MIDDLEWARE if it may miss requests. Never name one that "
            "guards the site, signs people in or changes a page for some visitors."
        )
        warnings.append(Warning(message, hint, id="shop.W010"))
    elif not shared_seconds():
        message = "SHOP_PAGE_CACHE_SECONDS is 0, so every page is made anew for each visitor."
        warnings.append(Warning(message, "Remove the setting before a drop.", id="shop.W011"))
    if paths := rerouted_paths():
        message = (
            f"ROOT_URLCONF has another view than the shop's for {', '.join(paths)}, so these are "
            "off: shared pages for visitors with a session, and batched calls, joins and orders."
        )
        hint = "Include shop.urls at the root, and give your own views other addresses."
        warnings.append(Warning(message, hint, id="shop.W012"))
    return warnings
