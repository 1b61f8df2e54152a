"""The record of turns in PostgreSQL. Redis gives turns out, and this is what outlasts it."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.utils import timezone

from catalog import demand
from catalog.sale_rules import SaleState
from catalog.sales import SaleId, ids_of
from waiting_room.models import Turn
from waiting_room.queue import Answer
from waiting_room.rooms import RoomRules

_KEPT_FOR = timedelta(days=30)


def record_turn(room: SaleId, customer_id: int, answer: Answer) -> UUID:
    """The id comes from the turn itself, so requests that report it at once make one row."""
    now = as_datetime(answer.now)
    turn = Turn(
        id=uuid5(NAMESPACE_URL, f"turn:{room}:{customer_id}:{answer.deadline}"),
        room=str(room),
        customer_id=customer_id,
        reported_at=now,
        ends_at=as_datetime(answer.turn_ends_at),
        stopped_at=None if answer.sale in {SaleState.OPEN, SaleState.ENDED} else now,
    )
    Turn.objects.bulk_create([turn], ignore_conflicts=True)
    demand.note_admitted(customer_id, **ids_of(room))
    return turn.id


def current_turn(room: SaleId, customer_id: int) -> Turn | None:
    turns = Turn.objects.filter(_not_lapsed(), room=room, customer=customer_id)
    return turns.filter(used_at=None).order_by("reported_at").last()


def had_turn_since(room: SaleId, customer_id: int, unix_time: float) -> bool:
    turns = Turn.objects.filter(room=room, customer=customer_id)
    return turns.filter(reported_at__gte=as_datetime(unix_time)).exists()


def running_turns(room: SaleId) -> QuerySet[Turn]:
    return Turn.objects.filter(_not_lapsed(), room=room).order_by("-reported_at")


def unused_turns(rooms: Iterable[SaleId]) -> QuerySet[Turn]:
    return Turn.objects.filter(_not_lapsed(), room__in=map(str, rooms), used_at=None)


def recently_used_turns(room: SaleId) -> QuerySet[Turn]:
    since = timezone.now() - timedelta(seconds=settings.SHOP_ADMISSION_SECONDS)
    return Turn.objects.filter(room=room, used_at__gt=since)


def for_redis(turns: Iterable[Turn]) -> list[dict[str, Any]]:
    return [
        {
            "id": turn.id.hex,
            "customer": str(turn.customer_id),
            "seconds_left": seconds_left(turn),
            "used": turn.used_at is not None,
        }
        for turn in turns
    ]


def seconds_left(turn: Turn) -> float:
    return (turn.ends_at - (turn.stopped_at or timezone.now())).total_seconds()


def stop_or_restart_turns(room: SaleId, terms: RoomRules) -> None:
    """Do for the recorded turns what the room's clock does for those in Redis."""
    now, turns = timezone.now(), Turn.objects.filter(room=room)
    is_halted = terms["paused"] or not terms["published"] or not terms["rate"]
    early_at = terms["early_at"] if terms["early_free"] > 0 else 0
    if is_halted or now.timestamp() < (early_at or terms["opens_at"]):
        _update(turns.filter(stopped_at=None, ends_at__gt=now), stopped_at=now)
    else:
        later = F("ends_at") + (Value(now) - F("stopped_at"))
        _update(turns.exclude(stopped_at=None), ends_at=later, stopped_at=None)


def prune_turns() -> None:
    Turn.objects.filter(reported_at__lt=timezone.now() - _KEPT_FOR).delete()


def as_datetime(unix_time: str | float) -> datetime:
    return datetime.fromtimestamp(float(unix_time), UTC)


def _not_lapsed() -> Q:
    return Q(ends_at__gt=timezone.now()) | Q(stopped_at__isnull=False)


def _update(turns: QuerySet[Turn], **changes: Any) -> None:
    """A locked turn is being paid for. Skipping it means that this waits for nobody."""
    with transaction.atomic():
        free = turns.select_for_update(skip_locked=True).values("pk")
        Turn.objects.filter(pk__in=free).update(**changes)
