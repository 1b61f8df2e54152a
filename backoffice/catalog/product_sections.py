"""The sections of the product form. A folded one says in its heading what is set in it."""

from typing import Any

from django.contrib.admin.utils import display_for_value, flatten
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator, capfirst, format_lazy
from django.utils.translation import gettext_lazy as _

from catalog.models import Product

FIELDSETS: Any = [
    (None, {"fields": [("title", "status"), "description"]}),
    (
        _("Sale times and limits"),
        {
            "classes": ["collapse"],
            "description": format_lazy(
                _("Times are in {zone}."), zone=timezone.get_default_timezone_name()
            ),
            "fields": [
                "sale_starts_at",
                "sale_ends_at",
                ("limit_per_customer", "admit_per_minute"),
                "buyers",
                "paused",
            ],
        },
    ),
    (
        _("Fair shares"),
        {
            "classes": ["collapse"],
            "description": _(
                "For a new drop, try a limit of 2 per order, and a wait of 1800 seconds after "
                "2 abandoned holds. Each is off while its number is empty."
            ),
            "fields": [
                "limit_by",
                "limit_per_order",
                ("max_abandoned_holds", "abandoned_wait_seconds"),
                "review",
            ],
        },
    ),
    (
        _("Pre-order and waitlist"),
        {
            "classes": ["collapse"],
            "fields": [("ships_on", "pre_orders"), "waitlist", "offer_seconds"],
        },
    ),
    (
        _("Handle, brand and tags"),
        {"classes": ["collapse"], "fields": [("handle", "brand"), ("category", "tags")]},
    ),
]


def with_summaries(fieldsets: Any, product: Product | None) -> list[Any]:
    return [(_heading(name, section, product), section) for name, section in fieldsets]


def _heading(name: Any, section: dict[str, Any], product: Product | None) -> Any:
    if product is None or "collapse" not in section.get("classes", ()):
        return name
    names = flatten(section["fields"])
    fields = {field.name: field for field in Product._meta.concrete_fields}
    settings = [_setting(product, fields[each]) for each in names if each in fields]
    summary = " · ".join(filter(None, settings))
    return format_html('{} <small class="product-summary">{}</small>', name, summary)


def _setting(product: Product, field: Any) -> str:
    value, label = getattr(product, field.name), capfirst(field.verbose_name)
    if value == field.get_default():
        return ""
    if value is True:
        return str(label)
    choices = dict(getattr(field, "base_field", field).flatchoices)
    values = value if isinstance(value, list) else [value]
    shown = ", ".join(display_for_value(choices.get(each, each), "") for each in values)
    return f"{label}: {Truncator(shown).chars(40)}"
