"""Any sequence of steps leaves the shop agreeing with a plain model of it."""

import pytest
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test as run

from orders.refunds.balances import balance_of
from shop.testing.shopping import fresh
from tests.orders.machine.bundling import Bundling
from tests.orders.machine.changing import Changing
from tests.orders.machine.couponing import Couponing
from tests.orders.machine.drawing import Drawing
from tests.orders.machine.dropping import Dropping
from tests.orders.machine.promoting import Promoting


@pytest.fixture(autouse=True)
def invoices_on(settings):
    settings.SHOP_INVOICES = True


# A step counts only when the shop did it. An order that is rightly refused counts under its code.
STEPS = {
    *("place", "end_a_hold", "act_on_any_order", "adjust", "close_the_month"),
    *("enter", "sweep", "raffle offer", "order_or_else_wait", "leave", "restock", "waitlist offer"),
    *("ship", "cancel_units", "change_the_address", "swap", "refund", "reship"),
    *("ask_to_return", "decide", "return", "exchange", "refund_at_the_gateway"),
    *("replace_a_replacement", "return_a_replacement", "cancel_a_replacement"),
    *("count_a_refund_at_the_gateway", "send_again", "dispute", "won", "lost", "clear_flag"),
    *("withdraw", "deduct"),
    *("promote", "edit_a_promotion", "delete_a_promotion"),
    *("pause", "resume", "end_the_drop", "drop_again"),
    *("coupon", "free shipping", "coupon_not_usable"),
    *("order_a_set", "cancel_a_set", "return_a_set", "exchange_a_set"),
    *("not_on_sale", "out_of_stock", "limit_reached"),
}


@seed(1)
class Shop(Promoting, Couponing, Drawing, Dropping, Bundling, Changing):
    pass


@pytest.mark.slow
def test_sales_draws_offers_and_later_changes_keep_the_invariants():
    Shop.seen.clear()
    run(Shop, settings=settings(max_examples=12, stateful_step_count=40, phases=[Phase.generate]))
    # Hypothesis draws on the source's constants, so an unrelated edit may starve a rare step.
    assert len(STEPS - set(Shop.seen)) <= len(STEPS) // 4


@seed(1)
class AfterTheSale(Changing):
    """With no buyers but the first, every step falls on one order and its replacements."""


@pytest.mark.slow
def test_a_buyer_pays_for_what_they_keep_through_chains_of_replacements_and_refunds():
    run(
        AfterTheSale,
        settings=settings(max_examples=12, stateful_step_count=25, phases=[Phase.generate]),
    )


@seed(1)
class Sets(Bundling):
    """With no raffle or drop to take steps, most fall on sets and their parts."""


@pytest.mark.slow
def test_a_buyer_of_sets_pays_for_what_they_keep():
    run(Sets, settings=settings(max_examples=6, stateful_step_count=30, phases=[Phase.generate]))


TOUR = [
    *[("sell_something",), ("open_a_raffle", 3, "open"), ("enter",), ("sweep",)],
    *[("end_a_hold", 0, "ok"), ("act_on_any_order", 2, "expire"), ("close_the_month",)],
    *[("swap", 3), ("sweep",), ("end_a_hold", 0, "ok"), ("end_a_hold", 0, "ok"), ("sweep",)],
    *[("order_or_else_wait", 3), ("leave", 0), ("restock", True), ("change_the_address", 0, True)],
    *[("refund", 0, 333, "fails"), ("send_again", 0), ("refund_at_the_gateway", 0, 700)],
    *[("cancel_units", 0, 1, "already refunded"), ("ship", 0, 2, False), ("close_the_month",)],
    *[("ask_to_return", 0, 1, True, "sent"), ("ask_to_return", 0, 1, False, None)],
    *[("decide", 0, "restock", "sent"), ("dispute", 0)],
    *[("ship_the_newest_and_have_it_back", end, "sent") for end in ("reship", "return")],
    *[("end_a_dispute", 0, "won"), ("clear_flag", 0), ("ship", 0, 1, True), ("reship", 1)],
    *[("cancel_units", -1, 1, "fails"), ("dispute", 1), ("end_a_dispute", 0, "lost")],
    *[("promote", 1, 2000, 0), ("promote", None, 0, 150), ("edit_a_promotion", 0, 33)],
    *[("promote", 4, 5000, 0), ("delete_a_promotion", 2)],
    *[("place", [(1, 2), (4, 2)], True, True), ("place", [(5, 3)], True, True)],
    *[("place", [(5, 10)], True, False), ("pause_or_resume",), ("place", [(5, 1)], True, False)],
    *[("order_or_else_wait", 1), ("restock", True), ("pause_or_resume",), ("sweep",)],
    *[("order_or_else_wait", 1), ("end_the_drop",), ("end_a_hold", 0, "ok"), ("sweep",)],
    *[("drop_again", 2), ("place", [(1, 1), (5, 1)], False, True), ("place", [(4, 1)], True, True)],
    *[("end_the_drop",), ("drop_again", 6), ("adjust", 0, 4)],
    *[("use_a_coupon_for_shirts", 0, 1, 500, False, True)],
    *[("use_a_coupon_for_shirts", 2, 1, 1, free, True) for free in (False, True)],
    *[("cancel_units", -2, 1, "sent"), ("cancel_units", -2, 1, "sent")],
]


SETS_TOUR = [
    *[("sell_something",), ("order_a_set", 0, 2, True), ("cancel_a_set", 0, "fails")],
    *[("swap", -1), ("ship", -1, 1, True), ("return_a_set", 0, "sent", 1), ("ship", -1, 1, True)],
    *[
        ("return_a_set", 0, "sent", None),
        ("order_a_set", 1, 1, True),
        ("cancel_units", -2, 1, "sent"),
    ],
]


WITHDRAWAL_TOUR = [
    *[("sell_something",), ("ship", 0, 2, False), ("withdraw", 0, 3, "fails")],
    *[("decide", 0, "reject", "sent"), ("decide", 0, "deduct", "sent")],
    *[("withdraw", 1, 1, "sent"), ("refund_at_the_gateway", 0, 700)],
    ("withdraw", 0, 1, "already refunded"),
]


def walk(tour):
    shop = Shop()
    for name, *arguments in tour:
        getattr(shop, name)(*arguments)
        shop.the_stock_agrees_with_the_model_and_the_ledger()
        shop.the_orders_agree()
        shop.each_buyer_has_paid_for_what_they_keep()
    shop.teardown()


def test_every_step_can_fire():
    Shop.seen.clear()
    shop = Shop()
    for name, *arguments in TOUR:
        getattr(shop, name)(*arguments)
        shop.the_stock_agrees_with_the_model_and_the_ledger()
        shop.the_orders_agree()
        shop.each_buyer_has_paid_for_what_they_keep()
        shop.waiting_replacements_have_the_flag_of_their_paid_order()
        shop.papers_add_up_to_the_money_that_no_bank_took()
        shop.closed_months_stay_as_they_were()
    shop.teardown()
    walk(SETS_TOUR)
    walk(WITHDRAWAL_TOUR)
    assert set(Shop.seen) == STEPS


def test_a_dispute_does_not_undo_the_choice_to_pay_as_well_as_a_refund_at_the_gateway():
    shop = Shop()
    shop.sell_something()
    shop.refund_at_the_gateway(0, 700)
    shop.refund(0, 333, "fails")
    shop.dispute(0)
    shop.end_a_dispute(0, "won")
    shop.each_buyer_has_paid_for_what_they_keep()
    order = shop.paid[0].order
    assert shop.paid[0].in_the_books - balance_of(order).owed == fresh(order).total - 700 - 333
    shop.teardown()
