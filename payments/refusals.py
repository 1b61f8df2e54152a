"""What the gateway has lately refused to do. Buyers are told little, so staff must see it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.utils import timezone

from payments.models import MoneyEntry

_KEY = "gateway-refusal"
_DISPUTES_KEY = "gateway-hides-disputes"
_KEPT_FOR = timedelta(days=7)
_LONGEST_PROBLEM = 300


class Refusal(NamedTuple):
    at: datetime
    problem: str


def note_refusal(problem: str) -> None:
    cache.set(_KEY, (timezone.now(), problem[:_LONGEST_PROBLEM]), _KEPT_FOR.total_seconds())


def standing_refusal() -> Refusal | None:
    """None once a payment that was started after it has succeeded."""
    if not (noted := cache.get(_KEY)):
        return None
    refusal = Refusal(*noted)
    since = MoneyEntry.objects.filter(booked_at__gt=refusal.at, payment__created_at__gt=refusal.at)
    return None if since.exists() else refusal


def note_disputes_hidden(is_hidden: bool) -> None:
    cache.set(_DISPUTES_KEY, is_hidden, _KEPT_FOR.total_seconds())


def are_disputes_hidden() -> bool:
    return bool(cache.get(_DISPUTES_KEY))
