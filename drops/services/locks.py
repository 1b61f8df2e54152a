"""Locks on raffles, entries and places. Entrants share a raffle, and the draw shuts them out."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.db import require_transaction
from core.errors import NotFound
from drops.models import Raffle, Stage
from drops.selectors import one_raffle

# The ORM has no shared lock. This is the weakest one, so a crowd of entrants blocks no edit.
_SHARE = "SELECT * FROM drops_raffle WHERE id = %s FOR KEY SHARE"


def share_raffle(raffle_id: int) -> Raffle:
    """It cannot be drawn or called off until this transaction ends."""
    require_transaction()
    for raffle in Raffle.objects.raw(_SHARE, [raffle_id]):
        return raffle
    raise NotFound(_("There is no such raffle."))


def lock_raffle(raffle_id: int, *, against_entrants: bool = False) -> Raffle:
    require_transaction()
    return one_raffle(Raffle.objects.select_for_update(no_key=not against_entrants), raffle_id)


def lock_waiting(candidates: QuerySet[Any]) -> QuerySet[Any]:
    """Those that still wait once they are locked. So an offer and leaving exclude each other."""
    return candidates.filter(stage=Stage.WAITING).order_by("pk").select_for_update(no_key=True)
