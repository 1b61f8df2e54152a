"""Any sequence of steps leaves the shop agreeing with a plain model of it."""

from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test as run

from tests.orders.machine.changing import Changing
from tests.orders.machine.drawing import Drawing

# A step counts only when the shop did it, not when it was rightly refused.
STEPS = {
    *("place", "end_a_hold", "act_on_any_order", "adjust", "close_the_month"),
    *("enter", "sweep", "raffle offer", "order_or_else_wait", "leave", "restock", "waitlist offer"),
    *("ship", "cancel_units", "change_the_address", "swap", "refund", "reship"),
    *("ask_to_return", "decide", "return", "exchange"),
}


@seed(1)
class Shop(Drawing, Changing):
    pass


def test_sales_draws_offers_and_later_changes_keep_the_invariants():
    Shop.seen.clear()
    run(Shop, settings=settings(max_examples=15, stateful_step_count=40, phases=[Phase.generate]))
    print(Shop.seen)
    assert set(Shop.seen) == STEPS
