"""A set's money counts under its own product, and its parts' units under theirs."""

import pytest

from orders import services
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.orders.sets.test_after_the_sale import make_shop
from tests.reports.support import be_refused, column, report
from tests.support import order_changes as changes
from tests.support.drops import drop_of


@pytest.fixture
def shop(db):
    return make_shop()


def figures(subject):
    found = report(subject)
    return found.sold, found.net_revenue


def test_no_money_is_counted_twice(shop):
    order = ship(pay(place((shop.box, 2), shop.card)))
    assert [*map(figures, (shop.box, shop.large, shop.card))] == [(2, 6000), (2, 0), (7, 500)]
    share = changes.send_back(fresh(order), line=1).amount
    assert [*map(figures, (shop.box, shop.card))] == [(2, 6000 - share), (6, 500)]
    new, _ = changes.reship(order, shop.large)
    changes.cancel_rest(new)
    assert report(shop.box).net_revenue == 6000 - fresh(order).refunded < 6000 - share
    assert report(shop.large).net_revenue == 0


def test_a_set_that_is_reshipped_as_its_parts_is_still_sold(shop):
    order = ship(pay(place(shop.box)))
    lines = [services.Line(shop.extra.pk, 1), services.Line(shop.card.pk, 3)]
    new, _ = services.replace_units(
        order_id=order.pk, request_id="lost", lines=lines, reason="Lost", actor="staff"
    )
    assert [line.variant for line in new.ordered_lines] == [shop.box]
    assert (figures(shop.box), audit()) == ((1, 3000), [])


def test_a_set_whose_parts_are_reshipped_one_by_one_is_sold_until_they_all_go_back(shop):
    order = ship(pay(place(shop.box)))
    new = [changes.reship(order, *each)[0] for each in [(shop.large, 1), (shop.card, 3)]]
    assert figures(shop.box) == (1, 3000)
    changes.cancel_rest(new[0])
    assert report(shop.box).sold == 1
    changes.cancel_rest(new[1])
    assert (figures(shop.box), audit()) == ((0, 0), [])


@pytest.mark.parametrize("with_parts", [True, False])
def test_a_drop_counts_a_set_or_else_its_parts(shop, with_parts):
    drop = drop_of(shop.box, *([shop.large, shop.card] if with_parts else []))
    order = fresh(pay(place((shop.box, 3))))
    lines = [services.LineUnits(order.set_lines[0].pk, 1)]
    services.cancel_units(order_id=order.pk, request_id="one", lines=lines, actor="staff")
    changes.reship(ship(order), shop.box)
    assert figures(drop) == (8 if with_parts else 2, 6000)
    assert column(drop, "sold")[0] == 2


def test_a_set_sells_out_with_a_part_and_counts_who_missed_it(shop):
    drop = drop_of(shop.box, shop.large)
    met = be_refused((shop.box, 11))
    pay(place((shop.box, 10), customer=met))
    be_refused(shop.box)
    box = report(drop).variants[0]
    assert (box.unmet, box.sold_out_at is None, report(drop).unmet) == (1, False, 1)
