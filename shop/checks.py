import gettext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import Warning
from django.utils.translation import to_locale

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
