"""Taxed, untaxed, shipped and unshipped goods in one order, from its quote to its last refund."""

from decimal import ROUND_HALF_UP, Decimal

import pytest
from django.db.models import F
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from orders import services
from orders.models import Order, OrderLine, ShippingMethod, TaxRate
from shop.testing.factories import make_coupon, make_customer, make_variant
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.spreadsheets.samples import records, run
from tests.support.addresses import NEW_YORK
from tests.support.order_changes import cancel_some
from tests.support.reversals import refund_at_the_gateway

GOODS = st.lists(
    st.tuples(st.integers(1, 20_000), st.integers(1, 3), st.booleans(), st.booleans()),
    min_size=2,
    max_size=4,
)
RATES = st.fixed_dictionaries(
    {
        "percent": st.decimals("0.5", 30, places=3),
        "included": st.booleans(),
        "on_shipping": st.booleans(),
    }
)


def buy(goods, rate, postage, percent_off):
    TaxRate.objects.update_or_create(country="US", region="NY", defaults=rate)
    customer = make_customer()
    lines = [
        (make_variant(price=price, taxable=taxable, requires_shipping=shipped), units)
        for price, units, taxable, shipped in goods
    ]
    return place(
        *lines,
        customer=customer,
        coupon=make_coupon(percent_off=percent_off, claimed_by=[customer]).code,
        address=NEW_YORK,
        shipping_method=ShippingMethod.objects.create(name="Post", price=postage).pk,
    )


def return_unit_by_unit(order):
    for line in order.items:
        for unit in range(line.quantity):
            return_, _ = services.request_return(
                customer=order.customer,
                order_id=order.pk,
                request_id=f"{line.pk}-{unit}",
                lines=[services.ReturnedUnits(line.pk, 1)],
            )
            services.approve_return(return_id=return_.pk, restock=True, actor="staff")


def cents(rows, column, order):
    return sum(Decimal(row[column] or 0) for row in rows if int(row["order"]) == order.pk) * 100


def test_lines_tax_shipping_and_refunds_add_up():
    kept = {}

    @settings(max_examples=25)
    @given(GOODS, RATES, st.integers(0, 2000), st.integers(1, 60), st.booleans())
    def sell(goods, rate, postage, percent_off, returned):
        order = fresh(pay(buy(goods, rate, postage, percent_off)))
        lines = order.items
        assert order.shipping == (postage if any(shipped for *_, shipped in goods) else 0)
        taxed = sum(
            line.net for line, (*_, taxable, _) in zip(lines, goods, strict=True) if taxable
        )
        taxed += order.shipping * rate["on_shipping"]
        exact = taxed * rate["percent"] / (100 + rate["percent"] * rate["included"])
        assert order.tax == exact.quantize(1, ROUND_HALF_UP)
        assert not any(line.tax for line in lines if not line.taxable)
        shipping_tax = order.tax - sum(line.tax for line in lines)
        assert 0 <= shipping_tax <= order.shipping * rate["on_shipping"]
        paid_for_shipping = order.shipping + (0 if rate["included"] else shipping_tax)
        assert order.total == sum(line.total for line in lines) + paid_for_shipping

        if returned:
            return_unit_by_unit(ship(order))
        else:
            services.cancel_order_as_staff(order_id=order.pk, actor="staff")
        kept[order] = (paid_for_shipping, shipping_tax) if returned else (0, 0)
        assert order.total - fresh(order).refunded == kept[order][0]

    first_month = f"{timezone.localdate():%Y-%m}"
    sell()
    months = {first_month, f"{timezone.localdate():%Y-%m}"}
    money = [row for month in months for row in records(run("export_money", "--month", month))]
    sales = records(run("export_orders"))
    for order, (amount, tax) in kept.items():
        assert (cents(money, "amount", order), cents(money, "tax", order)) == (amount, tax)
        assert cents(sales, "total", order) - cents(sales, "refunded", order) == amount
    assert {row["line_tax"] for row in sales if row["taxable"] == "false"} == {"0.00"}
    assert any(len({line.taxable for line in order.items}) == 2 for order in kept)
    assert audit() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda: OrderLine.objects.update(taxable=True),
        lambda: OrderLine.objects.update(taxable=~F("taxable")),
        lambda: Order.objects.update(tax_basis="goods_and_shipping"),
    ],
    ids=["every line taxable", "the wrong line taxed", "shipping taxed"],
)
def test_the_audit_finds_tax_on_the_wrong_things(damage):
    goods = [(1000, 1, True, True), (1000, 1, False, True)]
    buy(goods, {"percent": 10, "on_shipping": False}, 500, 10)
    assert audit() == []
    damage()
    assert any("tax" in difference for difference in audit())


@pytest.mark.parametrize("at_the_gateway", [4000, 10_000])
@pytest.mark.parametrize(("line", "tax_kept"), [(0, 0), (1, 2000)])
def test_a_refund_at_the_gateway_takes_the_tax_of_the_goods_that_it_was_for(
    line, tax_kept, at_the_gateway
):
    rate = {"percent": 25, "included": True, "on_shipping": False}
    order = pay(buy([(20_000, 1, True, True), (20_000, 1, False, True)], rate, 0, 50))
    refund_at_the_gateway(order, at_the_gateway)
    cancel_some(order, line=line, already_refunded=True)
    money = records(run("export_money", "--month", f"{timezone.localdate():%Y-%m}"))
    assert (cents(money, "amount", order), cents(money, "tax", order)) == (10_000, tax_kept)
    assert audit() == []
