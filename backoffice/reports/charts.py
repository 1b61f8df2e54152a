"""The report's bars. Each is drawn in a table beside its figure, which says the same in words."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

from babel.dates import format_timedelta
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from addresses.countries import country_names
from core.languages import current_language
from reports.selectors import Report, Size

MOST_COUNTRIES = 10


class Bar(NamedTuple):
    name: str
    people: int
    width: int  # In percent of the longest.


class SizeBar(NamedTuple):
    size: Size
    sold_width: int
    held_width: int
    unmet_width: int
    sold_out_after: str


def by_product(report: Report) -> list[list[SizeBar]]:
    """On one scale, so that products can be compared."""
    most = max((size.sold + size.held + size.unmet for size in report.variants), default=0)

    def bar(size: Size) -> SizeBar:
        sold, held, unmet = (_width(each, most) for each in (size.sold, size.held, size.unmet))
        return SizeBar(size, sold, held, unmet, _duration(size.seconds_to_sell_out))

    products = groupby(report.variants, lambda size: size.product)
    return [list(map(bar, sizes)) for _product, sizes in products]


def funnel(report: Report) -> list[Bar]:
    steps = [
        pgettext("funnel", "Asked for a reminder"),
        pgettext("funnel", "Queued"),
        pgettext("funnel", "Admitted"),
        pgettext("funnel", "Ordered"),
        pgettext("funnel", "Paid"),
    ]
    return _bars(list(zip(steps, report.funnel, strict=True)))


def buyers(report: Report) -> list[Bar]:
    new, returning = pgettext("buyers", "New"), pgettext("buyers", "Returning")
    return _bars([(new, report.new_buyers), (returning, report.returning_buyers)])


def countries(report: Report) -> list[Bar]:
    names = country_names()
    rows = [(names.get(code, code), people) for code, people in report.countries if code]
    others = sum(people for _name, people in rows[MOST_COUNTRIES:])
    unknown = dict(report.countries).get("", 0)
    rows = [*rows[:MOST_COUNTRIES], (_("All others"), others), (_("No address"), unknown)]
    return _bars([row for row in rows if row[1]])


def sources(report: Report) -> list[Bar]:
    unnamed = {None: _("All others"), "": _("No source")}
    return _bars([(name or unnamed[name], people) for name, people in report.sources])


def _bars(rows: Sequence[tuple[str, int]]) -> list[Bar]:
    most = max((people for _name, people in rows), default=0)
    return [Bar(name, people, _width(people, most)) for name, people in rows]


def _width(figure: int, most: int) -> int:
    """Anything above nothing is long enough to see."""
    return figure and max(100 * figure // most, 1)


def _duration(seconds: int | None) -> str:
    """In the largest unit of which there are at least two, such as 90 sec or 3 hr."""
    if seconds is None:
        return ""
    locale = current_language().partition("-")[0]
    return format_timedelta(timedelta(seconds=seconds), threshold=2, format="short", locale=locale)
