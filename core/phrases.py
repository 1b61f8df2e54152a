"""Text that is stored now and read later, each time in the reader's language.

A phrase is JSON: an English message from the catalogue, and the values for its placeholders. A
plain string among them, such as what somebody typed, is shown as it is.
"""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.utils.translation import gettext

from core.dates import format_day
from core.money import format_money

Phrase = dict[str, Any]


def phrase(message: str, /, **values: Phrase | str | int) -> Phrase:
    """`make messages` finds `message`, as it does in a call of `gettext`."""
    return {"message": message, "values": values}


def money(amount: int, currency: str) -> Phrase:
    return {"amount": amount, "currency": currency}


def day(value: date) -> Phrase:
    return {"day": value.isoformat()}


def joined(parts: Iterable[Phrase | str], separator: str = " ") -> Phrase:
    return {"parts": [part for part in parts if part], "separator": separator}


def wording(stored: Phrase | str | int) -> str:
    """In the active language."""
    match stored:
        case {"message": message, "values": dict(values)}:
            words = {name: wording(value) for name, value in values.items()}
            return gettext(message) % words if words else message and gettext(message)
        case {"amount": int(amount), "currency": currency}:
            return format_money(amount, currency)
        case {"day": iso}:
            return format_day(date.fromisoformat(iso))
        case {"parts": parts, "separator": separator}:
            return str(separator).join(map(wording, parts))
    return str(stored)
