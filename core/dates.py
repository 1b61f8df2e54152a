"""Dates as people read them, in the active language. A time is shown in the zone that it has."""

from datetime import date, datetime

from babel import Locale
from babel.dates import format_date, format_skeleton

from core.languages import babel_locale, current_language


def format_day(day: date) -> str:
    """Such as "3 May 2027"."""
    return format_date(day, "long", _locale())


def format_moment(moment: datetime) -> str:
    """Such as "3 May 2027, 18:00 KST"."""
    return _with_time(format_day(moment), moment)


def format_day_and_time(moment: datetime) -> str:
    """Such as "3 May, 18:00 KST", for what is too near to need a year."""
    return _with_time(format_skeleton("MMMMd", moment.date(), locale=_locale()), moment)


def _with_time(day: str, moment: datetime) -> str:
    pattern = str(_locale().datetime_formats["medium"]).replace("'", "")
    return pattern.format(f"{moment:%H:%M %Z}".strip(), day)


def _locale() -> Locale:
    """The shop's English puts the day before the month."""
    language = current_language()
    return babel_locale("en-gb" if language in {"en", "en-us"} else language)
