from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

from core.errors import Conflict, WrongState


class OutOfStock(Conflict):
    code = "out_of_stock"
    default_detail = _("There is not enough stock.")


class Shortage(OutOfStock):
    """`available` holds every stock row that was short. Callers know which variants those are."""

    def __init__(self, available: Mapping[int, int], detail: str = "") -> None:
        super().__init__(detail)
        self.available = available


class AlreadyApplied(WrongState):
    default_detail = _("This stock change has already been made.")


class InconsistentStock(WrongState):
    """The counters do not hold what an order says they should. `audit` names the damage."""
