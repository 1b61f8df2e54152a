"""What the shop itself has written in the ledger, in the reader's language."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from core.stored_names import reworded

_REASONS = [
    gettext_noop("Opening stock"),
    gettext_noop("Product import"),
    gettext_noop("Stock-take"),
]
_CAUSES = {
    "order": _("Order %(number)s"),
    "return": _("Return %(number)s"),
    "shipment": _("Parcel %(number)s"),
    "cancellation": _("Cancellation %(number)s"),
    "swap": _("Swap %(number)s"),
    "replacement": _("Replacement %(number)s"),
    "opening": _("Opening stock"),
    "import": _("Product import"),
    "count": _("Stock-take"),
    "adjustment": _("Adjustment"),
    "bulk": _("Adjustment"),
}


def reason_in_words(reason: str) -> str:
    return reason and reworded(reason, _REASONS)


def cause_in_words(cause: str) -> str:
    """Such as "Order 12" for order:12. A cause of another kind stays as it is."""
    kind, number, *_rest = *cause.split(":"), ""
    return _CAUSES[kind] % {"number": number} if kind in _CAUSES else cause
