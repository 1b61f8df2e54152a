"""How much the packers have before them."""

from orders.fulfilment.pick_list import NOT_FLAGGED, lines_being_packed, lines_to_pick, order_ids_of


def orders_to_ship() -> dict[str, int]:
    """The orders that the next pick lists would take, and those on the reprint."""
    return {
        "to_pick": order_ids_of(lines_to_pick().filter(NOT_FLAGGED)).count(),
        "being_packed": order_ids_of(lines_being_packed().filter(NOT_FLAGGED)).count(),
    }
