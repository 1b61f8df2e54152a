"""One shoe, from before the opening to the second month's accounts."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import cycle

import pytest
import time_machine

from catalog.errors import NotOnSale
from catalog.models import Product
from core.models import Event
from inventory.models import LedgerEntry
from orders import services
from orders.errors import LimitReached
from orders.models import Order
from shop.testing.factories import make_coupon, make_customers
from shop.testing.racing import race, tally
from shop.testing.shopping import ADDRESS, audit, expire, pay, place
from spreadsheets.catalog import import_stock
from spreadsheets.orders import import_tracking
from tests.spreadsheets.samples import HEADER, as_csv, records, run, send

OPENING = datetime(2027, 6, 10, 10, tzinfo=UTC)
SIZES = {40: 40, 41: 80, 42: 120, 43: 120, 44: 90, 45: 50}
CROWD = 780  # 130 for each size, so every size sells out.

at_once = partial(race, at_once=8)


def placed(results):
    return [result for result in results if isinstance(result, Order)]


def take(orders, how_many, *, with_coupon):
    chosen = [order for order in orders if order.discount][:with_coupon]
    chosen += [order for order in orders if not order.discount][: how_many - with_coupon]
    orders[:] = [order for order in orders if order not in chosen]
    return chosen


def take_back(order, *, restock):
    return_, _ = services.request_return(
        customer=order.customer,
        order_id=order.pk,
        request_id="return",
        lines=[services.ReturnedUnits(order.items[0].pk, 1)],
    )
    services.approve_return(return_id=return_.pk, restock=restock, actor="staff")


def money_by_kind(month):
    sums = Counter()
    for row in records(run("export_money", "--month", month)):
        sums[row["kind"]] += Decimal(row["amount"])
    return dict(sums)


@pytest.mark.timeout(600)
def test_a_whole_drop():
    with time_machine.travel(OPENING - timedelta(hours=1)) as clock:
        rows = (f"shoe,Shoe,,Size,{size},S{size},shopify,{n},180.00\n" for size, n in SIZES.items())
        send(HEADER + "".join(rows))
        Product.objects.update(sale_starts_at=OPENING, limit_per_customer=1)
        sizes = list(Product.objects.get().variants.all())
        early, crowd = make_customers(100), make_customers(CROWD - 100)
        coupon = make_coupon(amount_off=2000, quantity=100, claimed_by=early)
        buy = partial(place, address=ADDRESS)

        # 1. Refused before the opening. Then the crowd arrives, those with a coupon at its head.
        with pytest.raises(NotOnSale):
            buy(sizes[0], customer=early[0])
        clock.move_to(OPENING)
        results = at_once(
            partial(buy, size, customer=customer, coupon=coupon.code if customer in early else "")
            for customer, size in zip(early + crowd, cycle(sizes), strict=False)
        )
        assert tally(results) == {"ok": 500, "out_of_stock": CROWD - 500}
        orders = placed(results)

        # 2. 60 holds lapse and are resold. Three of their payments land late.
        lapsing = take(orders, 60, with_coupon=0)
        for order in lapsing[:3]:
            pay(order, "late")
        assert expire(*lapsing).done == 60
        with pytest.raises(LimitReached):
            buy(lapsing[0].items[0].variant, customer=orders[0].customer)
        orders += placed(at_once(partial(buy, order.items[0].variant) for order in lapsing))
        clock.shift(timedelta(minutes=1))
        services.reconcile_payments()
        assert money_by_kind("2027-06") == {"late_charge": 540, "late_refund": -540}

        # 3. 500 pairs are paid, 100 with the coupon.
        assert tally(at_once(partial(pay, order) for order in orders)) == {"ok": 500}
        assert money_by_kind("2027-06")["charge"] == Decimal("88000.00")

        # 4. Staff cancel 10.
        for order in take(orders, 10, with_coupon=2):
            services.cancel_order_as_staff(order_id=order.pk, actor="staff")
        assert money_by_kind("2027-06")["refund"] == Decimal("-1760.00")

        # 5. The tracking numbers are uploaded twice.
        picked = records(run("pick_list"))
        numbers = as_csv([{**row, "tracking_number": f"JD{row['order']}"} for row in picked])
        assert send(numbers, import_tracking).counts["shipped"] == 490
        assert send(numbers, import_tracking).counts["unchanged"] == 490
        assert Event.objects.filter(topic="order.shipped").count() == 490

        # 6. 20 come back this month and 10 the next; 27 are restocked.
        for number, order in enumerate(take(orders, 20, with_coupon=4)):
            take_back(order, restock=number >= 3)
        assert money_by_kind("2027-06")["refund"] == Decimal("-1760.00") + Decimal("-3520.00")
        clock.move_to(datetime(2027, 7, 5, tzinfo=UTC))
        for order in take(orders, 10, with_coupon=2):
            take_back(order, restock=True)

        # 7. The shelf should hold 37, and 36 are counted.
        sheet = [{**row, "counted": int(row["expected"])} for row in records(run("export_stock"))]
        assert sum(row["counted"] for row in sheet) == 37
        max(sheet, key=lambda row: row["counted"])["counted"] -= 1
        send(as_csv(sheet), import_stock)
        entry = LedgerEntry.objects.latest("pk")
        assert (entry.quantity, entry.actor, entry.reason) == (-1, "ann@example.com", "Stock-take")

        # 8. The months, and the audit.
        assert sum(money_by_kind("2027-06").values()) == Decimal("82720.00")
        assert money_by_kind("2027-07") == {"refund": Decimal("-1760.00")}
        assert audit() == []
