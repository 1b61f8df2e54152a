"""Remembers which columns of which rows differ, so that nothing else is written or locked."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.models import Product, Variant
from core.money import to_major
from spreadsheets.tables import Report, Row
from spreadsheets.tables.reports import quoted

_MONEY = {"price", "compare_at_price"}
# Of the fields that no form shows, or that a file knows by another name.
_LABELS = {
    "limit_by": gettext_lazy("limit by"),
    "option_names": gettext_lazy("option names"),
    "stock_id": gettext_lazy("shared stock"),
}


class Changes:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.edited: defaultdict[Product | Variant, set[str]] = defaultdict(set)
        # Existing products that change in any way, their variants and images included.
        self.product_ids: set[int] = set()

    def set(
        self, record: Product | Variant, fields: Mapping[str, Any], row: Row, *, tell: bool = True
    ) -> None:
        for name, value in fields.items():
            if record.pk and (old := getattr(record, name)) != value:
                self.mark(record, name)
                if tell:
                    change = _("%(old)s to %(new)s") % {
                        "old": _shown(record, name, old),
                        "new": _shown(record, name, value),
                    }
                    self.note(record, row, f"{_label(record, name)} {change}")
            setattr(record, name, value)

    def mark(self, record: Product | Variant, name: str) -> None:
        if record.pk:
            self.edited[record].add(name)
            self.product_ids.add(record.product_id if isinstance(record, Variant) else record.pk)

    def touch(self, product: Product, row: Row, what: str) -> None:
        self.product_ids.add(product.pk)
        self.note(product, row, what)

    def note(self, record: Product | Variant, row: Row, what: str) -> None:
        self.report.note_change(row.describe(f"{record}: {what}."))


def _label(record: Product | Variant, name: str) -> str:
    field: Any = record._meta.get_field(name)
    return str(_LABELS.get(name) or field.verbose_name)


def _shown(record: Product | Variant, name: str, value: Any) -> str:
    field: Any = record._meta.get_field(name)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if field.choices:
        value = dict(field.choices).get(value, value)
    if isinstance(value, dict):
        value = "; ".join(f"{option}: {text}" for option, text in value.items())
    if isinstance(value, list):
        value = ", ".join(value)
    if value is None or value == "":
        return _("blank")
    return str(to_major(value)) if name in _MONEY else quoted(value)
