"""The dashboard, the orders export and the money export tell of the same money."""

from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from backoffice.dashboard.sales import PERIODS, sales_over
from orders.paying import stuck
from orders.refunds.flags import flag_details
from payments.models import MoneyEntry
from shop.testing.shopping import audit, ship
from spreadsheets.orders.money import export_money
from spreadsheets.orders.sales import export_orders
from tests.support.migrating import migrated_back_to
from tests.support.order_changes import send_back

pytestmark = pytest.mark.parametrize("gateway", ["sandbox"], indirect=True)


def money_rows():
    """The kind, amount and tax of each."""
    _, *rows = export_money(month=f"{timezone.localtime():%Y-%m}")
    return [(row[2], row[3], row[6]) for row in rows]


def pay_by_hand(refund):
    stuck.give_up_refund(refund_id=refund.pk, paid_back=True, reason="Cash", actor="staff")


def test_a_refund_paid_by_hand_is_in_the_money_export(sale):
    pay_by_hand(sale.failed_goodwill(1000))
    assert (money_rows()[-1], audit()) == (("refund_by_hand", -10, -2), [])


@pytest.mark.parametrize("gateway_is_first", [True, False])
def test_paying_it_by_hand_at_the_gateway_is_booked_once(gateway, sale, gateway_is_first):
    refund = sale.goodwill(1000)
    if gateway_is_first:
        sale.refund_outside(1000)
    sale.end_refund(gateway.refund_at(refund.reference), "failed")
    pay_by_hand(refund)
    if not gateway_is_first:
        sale.refund_outside(1000)
    _kinds, amounts, taxes = zip(*money_rows(), strict=True)
    assert (sum(amounts), sum(taxes), audit()) == (85, 17, [])


def test_audit_misses_the_entry_of_a_refund_paid_by_hand(sale):
    pay_by_hand(sale.failed_goodwill(1000))
    assert MoneyEntry.objects.filter(kind="refund_by_hand").delete()[0] == 1
    assert "paid by hand" in audit()[0]


def test_revenue_and_both_exports_net_the_same(sale):
    ship(sale.order)
    send_back(sale.order)
    sale.goodwill(500)
    pay_by_hand(sale.failed_goodwill(1000))
    sale.refund_outside(300)
    sale.end_dispute(sale.dispute(2000), "lost")

    order = dict(zip(*export_orders(), strict=True))
    assert sales_over(PERIODS["day"])["revenue"] == 3325
    assert sum(amount for _kind, amount, _tax in money_rows()) == Decimal("33.25")
    assert (order["total"], order["refunded"], order["disputed"]) == (95, Decimal("41.75"), 20)


def test_a_refund_lowers_the_revenue_of_its_own_day(sale):
    with time_machine.travel(timezone.now() + timedelta(days=3)):
        sale.goodwill(1000)
        day, month = sales_over(PERIODS["day"]), sales_over(PERIODS["month"])
    assert (day["revenue"], month["revenue"]) == (-1000, 8500)
    assert {bar["revenue_height"] for bar in day["bars"]} == {0}


def test_the_dashboard_says_what_customers_are_still_owed(sale, admin_client):
    sale.failed_goodwill(1000)
    assert "$10.00 is still owed to customers" in admin_client.get("/admin/").text


def test_an_upgrade_gives_earlier_entries_their_tax_and_books_what_was_paid_by_hand(sale):
    pay_by_hand(sale.failed_goodwill(1000))
    sale.end_dispute(sale.dispute(2000), "won")
    rows, version = money_rows(), flag_details(sale.order).version
    with migrated_back_to(("payments", "0006_translated_names")) as apps:
        assert apps.get_model("payments", "MoneyEntry").objects.count() == len(rows) - 1
    assert (sorted(money_rows()), flag_details(sale.order).version) == (sorted(rows), version)
    assert audit() == []
