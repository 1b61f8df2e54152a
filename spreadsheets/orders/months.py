import re
from datetime import datetime

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import Invalid
from spreadsheets.tables.reports import quoted


def within_month(field: str, month: str) -> Q:
    """`month` is YYYY-MM, and runs from midnight to midnight in the shop's time zone."""
    if not (found := re.fullmatch(r"([12]\d{3})-(0?[1-9]|1[0-2])", month.strip())):
        raise Invalid.field(
            "month", _("%(month)s is not a month. Write it as YYYY-MM.") % {"month": quoted(month)}
        )
    year, number, zone = int(found[1]), int(found[2]), timezone.get_default_timezone()
    start = datetime(year, number, 1, tzinfo=zone)
    end = datetime(year + number // 12, number % 12 + 1, 1, tzinfo=zone)
    return Q(**{f"{field}__gte": start, f"{field}__lt": end})
