"""Which parts of the queue page are true for a customer, at first and after every poll."""

from catalog.sale_rules import SaleState
from catalog.supply import Supply
from waiting_room.standings import Standing, State

# In the order in which they stand on the page. Only the place is rendered anew for each customer.
PART_GROUPS = {
    "above": [
        *("trouble", "offline", "used", "withdrawn", "ended", "sold-out", "restock", "lapsed"),
        *("lost", "upcoming", "paused", "turn-kept"),
    ],
    "place": ["waiting", "wait"],
    "below": ["short-wait", "in-stock", "all-held", "draw", "moves-on", "join", "shop"],
}
WITHDRAWN = ["withdrawn", "shop"]

_TURN_IS_OVER = {State.NONE: "lost", State.LAPSED: "lapsed", State.USED: "used"}


def may_go_in(standing: Standing) -> bool:
    """Nobody is sent to the product's page for a turn with which nothing can be bought."""
    if standing["state"] != State.ADMITTED:
        return False
    has_no_room = standing["admitted_until"] is None
    can_buy = standing["sale"] == SaleState.OPEN and standing["supply"] != Supply.SOLD_OUT
    return has_no_room or can_buy


def true_parts(standing: Standing) -> list[str]:
    """Their words are in `parts/queue_parts.html`."""
    state, sale, supply = standing["state"], standing["sale"], standing["supply"]
    if state == State.UNKNOWN:
        return ["trouble"]
    bought = ["used"] if state == State.USED else []
    if sale == SaleState.ENDED:
        return [*bought, "ended", "shop"]
    if supply == Supply.SOLD_OUT and sale != SaleState.UPCOMING:
        return [*bought, "sold-out", *(["restock"] if state == State.WAITING else []), "shop"]
    if state in _TURN_IS_OVER:
        return [_TURN_IS_OVER[state], "join"]
    parts = {SaleState.UPCOMING: ["upcoming"], SaleState.PAUSED: ["paused"]}.get(sale, [])
    if state == State.ADMITTED:
        return [*parts, "turn-kept"]
    if sale == SaleState.OPEN:
        parts.append("in-stock" if supply == Supply.AVAILABLE else "all-held")
    if (wait := standing["wait_seconds"]) is not None:
        parts.append("wait" if wait >= 60 else "short-wait")
    return [*parts, "waiting", "moves-on", *(["draw"] if sale == SaleState.UPCOMING else [])]
