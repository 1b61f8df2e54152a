from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.core.management import CommandError

from orders.models import OrderLine, TaxRate
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import ADDRESS, cancel, pay, place
from spreadsheets.tables import in_batches
from tests.spreadsheets.samples import records, run


def in_berlin(*parts):
    return time_machine.travel(datetime(*parts, tzinfo=ZoneInfo("Europe/Berlin")), tick=False)


def money(month):
    return records(run("export_money", "--month", month))


def test_each_refund_is_in_its_own_month_and_a_closed_month_never_changes(settings):
    settings.TIME_ZONE = "Europe/Berlin"
    shoe = make_variant(price=3000)
    with in_berlin(2027, 6, 1, 0, 0, 0):
        orders = [pay(place(shoe)) for _ in range(3)]
    with in_berlin(2027, 6, 30, 23, 59, 59):
        cancel(orders[0])
    june = money("2027-06")
    with in_berlin(2027, 7, 1, 0, 0, 0):  # Still June in UTC.
        cancel(orders[1])
    with in_berlin(2027, 7, 2, 12):
        cancel(orders[2])

    assert [(row["date"], row["kind"], row["amount"]) for row in june] == [
        *[("2027-06-01 00:00:00", "charge", "30.00")] * 3,
        ("2027-06-30 23:59:59", "refund", "-30.00"),
    ]
    assert [int(row["order"]) for row in money("2027-07")] == [orders[1].pk, orders[2].pk]
    assert (money("2027-06"), money("2027-05"), money("2027-12")) == (june, [], [])


def test_money_rows_carry_tax_and_the_gateways_reference():
    TaxRate.objects.create(country="DE", percent=19)
    with in_berlin(2027, 6, 15):
        order = cancel(pay(place(make_variant(price=10000), address=ADDRESS)))
    charge, refund = money("2027-06")
    assert order.tax > 0
    assert (Decimal(charge["tax"]) * 100, Decimal(refund["tax"]) * 100) == (order.tax, -order.tax)
    assert charge["reference"] == order.payments[0].reference
    assert refund["reference"] == order.refunds[0].reference


@pytest.mark.parametrize("month", ["June", "2027-13", "0000-01", "2027-06-01", ""])
def test_a_bad_month_is_refused(month):
    with pytest.raises(CommandError, match="Write it as YYYY-MM"):
        money(month)


def test_orders_export_a_row_a_line_with_text_kept_as_text():
    named = make_variant(product=make_product(title="=2+3"), price=3000)
    address = {**ADDRESS, "name": "=2+3", "postal_code": "01067", "phone": "+49 30 1234"}
    cancel(pay(place((named, 2), make_variant(price=500), address=address)))
    place(named)
    first, second = records(run("export_orders", "--status", "cancelled"))
    texts = [first[column] for column in ("title", "name", "postal_code", "phone")]
    assert texts == ["'=2+3", "'=2+3", "'01067", "'+49 30 1234"]
    assert [(r["line_total"], r["total"], r["refunded"]) for r in (first, second)] == [
        ("60.00", "65.00", "65.00"),
        ("5.00", "", ""),
    ]
    assert len(records(run("export_orders"))) == 3
    assert records(run("export_orders", "--month", "2001-01")) == []


def test_only_the_option_leaves_out_the_mark_that_excel_needs():
    assert run("export_orders", "--bom") == "\ufeff" + run("export_orders", "--no-bom")


def test_batches_that_end_inside_an_order_lose_and_repeat_nothing():
    variants = [make_variant() for _ in range(3)]
    first, second = place(*variants), place(*variants)
    OrderLine.objects.filter(pk=second.items[-1].pk).update(order=first)
    batches = list(in_batches(OrderLine.objects.all(), by="order_id", size=3))
    assert [len(batch) for batch in batches] == [3, 3]
    assert [*batches[0], *batches[1]] == list(OrderLine.objects.order_by("order_id", "id"))
