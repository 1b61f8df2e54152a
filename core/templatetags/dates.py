from datetime import date, datetime

from django import template

from core.dates import format_day, format_day_and_time, format_moment

register = template.Library()


@register.filter(expects_localtime=True)
def day(value: date | None) -> str:
    return format_day(value) if value else ""


@register.filter(expects_localtime=True)
def moment(value: datetime | None) -> str:
    return format_moment(value) if value else ""


@register.filter(expects_localtime=True)
def day_and_time(value: datetime | None) -> str:
    return format_day_and_time(value) if value else ""
