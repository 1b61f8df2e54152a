"""Whether people stood in the order in which they pressed Join, by what their pages told them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

LEEWAY_SECONDS = 2


@dataclass
class Place:
    pressed_at: float = math.inf  # The first press, which may have led to signing in.
    joined_by: float = math.inf  # When the answer came that gave them a place.
    waiting_at: float = -math.inf  # When the last request that was told to wait was sent.
    admitted_by: float = math.inf  # When the first answer that let them in came back.
    position: int | None = None  # At the end, when the queue stands still.


def behind_a_later_press(places: Sequence[Place]) -> list[Place]:
    """Those who shared the queue with someone who pressed later, and stood behind them."""
    behind, latest_ahead = [], -math.inf
    admitted = [each for each in places if each.admitted_by < math.inf]
    for place in sorted(places, key=lambda each: each.position or 0):
        too_late = place.pressed_at + LEEWAY_SECONDS
        if latest_ahead > too_late or any(
            other.pressed_at > too_late
            and other.waiting_at > place.joined_by
            and other.admitted_by < place.waiting_at
            for other in admitted
        ):
            behind.append(place)
        if place.position:
            latest_ahead = max(latest_ahead, place.pressed_at)
    return behind


def left_out_for_a_later_press(places: Sequence[Place]) -> list[Place]:
    """Those who never had a turn, though a later press did, even while they were signing in."""
    latest = max((each.pressed_at for each in places if each.admitted_by < math.inf), default=0)
    return [
        each
        for each in places
        if each.admitted_by == math.inf and each.pressed_at + LEEWAY_SECONDS < latest
    ]
