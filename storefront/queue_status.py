"""Which parts of the queue page are true for a customer, at first and after every poll."""

from drops.next_steps import Buyer, Reason, Sale, next_step
from waiting_room.standings import Standing, State

# In the order in which they stand on the page. Only the place is rendered anew for each customer.
PART_GROUPS = {
    "above": [
        *("trouble", "offline", "used", "withdrawn", "ended", "sold-out", "restock", "lapsed"),
        *("lost", "early-used-up", "upcoming", "paused", "turn-kept", "stands-still"),
    ],
    "place": ["finding", "waiting", "wait"],
    "below": [
        *("short-wait", "in-stock", "all-held", "held-for-waitlist", "others-turns", "draw"),
        *("moves-on", "join", "shop"),
    ],
}
WITHDRAWN = ["withdrawn", "shop"]

_TURN_IS_OVER = {State.NONE: "lost", State.LAPSED: "lapsed", State.USED: "used"}
_NOT_RUNNING = {
    Reason.UPCOMING: ["upcoming"],
    Reason.PAUSED: ["paused"],
    Reason.EARLY_ACCESS_USED_UP: ["early-used-up", "upcoming"],
}
_RUNNING = {
    Reason.ON_SALE: "in-stock",
    Reason.ALL_HELD: "all-held",
    Reason.HELD_FOR_WAITLIST: "held-for-waitlist",
}


def may_go_in(standing: Standing) -> bool:
    """Nobody is sent to the sale's page for a turn with which nothing can be bought."""
    if standing["state"] != State.ADMITTED:
        return False
    has_no_room = standing["admitted_until"] is None
    return has_no_room or _reason(standing) in _RUNNING


def true_parts(standing: Standing) -> list[str]:
    """Their words are in `parts/queue_parts.html`."""
    state, reason = standing["state"], _reason(standing)
    if state == State.UNKNOWN:
        return ["trouble"]
    bought = ["used"] if state == State.USED else []
    if reason == Reason.ENDED:
        return [*bought, "ended", "shop"]
    if reason == Reason.SOLD_OUT:
        return [*bought, "sold-out", *(["restock"] if state == State.WAITING else []), "shop"]
    if state in _TURN_IS_OVER:
        return [_TURN_IS_OVER[state], "join"]
    parts = [*_NOT_RUNNING.get(reason, [])]
    if state == State.ADMITTED:
        return [*parts, "turn-kept"]
    if supply := _RUNNING.get(reason):
        if standing["stands_still"]:
            parts += ["stands-still", "others-turns" if reason == Reason.ON_SALE else supply]
        else:
            parts.append(supply)
    if (wait := standing["wait_seconds"]) is not None:
        parts.append("wait" if wait >= 60 else "short-wait")
    return [*parts, "waiting", "moves-on", *(["draw"] if reason == Reason.UPCOMING else [])]


def _reason(standing: Standing) -> Reason:
    """From the room's own copy of the sale, because a poll runs no SQL."""
    sale = Sale(
        state=standing["sale"],
        supply=standing["supply"],
        paused=standing["paused"],
        has_room=True,
        has_waitlist=standing["has_waitlist"],
    )
    barred_by = Reason.EARLY_ACCESS_USED_UP if standing["early_access_used_up"] else None
    return next_step(sale, Buyer(is_admitted=standing["admitted"], barred_by=barred_by)).reason
