"""Orders that mix tax rates, and exports without VAT, from the quote to the last refund."""

from decimal import Decimal

import pytest
from django.db.models import F
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Invalid
from orders import services
from orders.calculators import Taxes
from orders.errors import PriceChanged
from orders.models import Order, OrderLine, ShippingMethod, TaxRate
from orders.models.tax_by_rate import refund_by_rate
from orders.pricing.rates import save_tax_rate
from orders.pricing.tax import tax_free_amount
from shop.testing.factories import (
    api_client,
    make_coupon,
    make_customer,
    make_set,
    make_staff,
    make_variant,
)
from shop.testing.shopping import audit, fresh, pay, place
from tests.spreadsheets.samples import records, run
from tests.support.addresses import BERLIN, NEW_YORK
from tests.support.order_changes import cancel_some


@pytest.fixture
def germany():
    standard = save_tax_rate(country="DE", percent=19, included=True)
    save_tax_rate(country="DE", percent=7, tax_class="Books")
    return standard


@pytest.fixture
def exporting(germany):
    save_tax_rate(rate_id=germany.pk, deducted_for_exports=True)


def shirt_and_book():
    return (make_variant(price=3900), 1), (make_variant(price=2140, tax_class="books"), 1)


def post(price=490, **fields):
    return ShippingMethod.objects.create(name="Post", price=price, **fields).pk


def test_each_line_pays_the_rate_of_its_class(germany):
    order = fresh(place(*shirt_and_book(), address=BERLIN))
    assert [(line.tax_percent, line.tax) for line in order.items] == [(19, 623), (7, 140)]
    assert order.breakdown[-3:] == [
        ("Included tax at 19%", 623),
        ("Included tax at 7%", 140),
        ("Total", 6040),
    ]
    assert [row["tax_percent"] for row in records(run("export_orders"))] == ["19.000", "7.000"]
    assert not audit()


def test_shipping_follows_the_goods_and_so_do_refunds(germany):
    order = place(*shirt_and_book(), address=BERLIN, shipping_method=post())
    pay(order)
    assert fresh(order).taxes == [(19, 3900 + 316, 673), (7, 2140 + 174, 151)]
    for line in range(2):
        cancel_some(order, line=line)
    first, last = (
        refund_by_rate(fresh(order), amount=each.amount, tax=each.tax, lines=each.lines.all())
        for each in order.cancellations.all()
    )
    assert first == [(19, 3900, 623)]
    assert last == [(19, 316, 50), (7, 2314, 151)]
    assert not audit()


def test_the_parts_of_a_set_keep_their_classes(germany):
    (shirt, _one), (book, _one) = shirt_and_book()
    order = place((make_set(shirt, book, price=3020), 2), address=BERLIN)
    assert fresh(order).taxes == [(19, 3900, 623), (7, 2140, 140)]
    assert not audit()


def test_a_class_with_no_rate_in_a_place_pays_its_standard_rate(germany):
    save_tax_rate(country="DE", postal_prefix=BERLIN["postal_code"], percent=10, included=True)
    assert place(*shirt_and_book(), address=BERLIN).taxes == [(10, 6040, 549)]


def test_classes_follow_the_standard_rate_in_being_included(germany):
    with pytest.raises(Invalid):
        save_tax_rate(country="DE", percent=5, tax_class="food", included=False)
    save_tax_rate(rate_id=germany.pk, included=False)
    assert not TaxRate.objects.filter(included=True).exists()
    assert place(*shirt_and_book(), address=BERLIN).total == 6040 + 741 + 150


def test_a_class_at_zero_is_tax_free_with_its_share_of_the_shipping(germany):
    TaxRate.objects.filter(tax_class="books").update(percent=0)
    order = fresh(place(*shirt_and_book(), address=BERLIN, shipping_method=post()))
    assert tax_free_amount(order) == 2140 + 174


def test_a_calculator_sees_the_class(settings):
    settings.SHOP_TAX_CALCULATOR = f"{__name__}.by_class"
    order = place(*shirt_and_book(), address=BERLIN)
    assert ([line.tax for line in order.items], order.taxes) == ([19, 7], [(None, 6066, 26)])


def by_class(basket):
    return Taxes([7 if line.tax_class == "books" else 19 for line in basket.lines])


def test_the_api_takes_classes_and_quotes_each_rate(germany):
    staff, (shirt, book) = api_client(make_staff()), (make_variant(price=n) for n in (3900, 2140))
    rate = {"country": "DE", "percent": "7", "tax_class": "Reduced rate"}
    made = staff.post("/api/v1/staff/tax-rates/", rate, format="json").json()
    assert (made["tax_class"], made["included"]) == ("reduced-rate", True)
    change = {"tax_class": "Reduced Rate"}
    staff.patch(f"/api/v1/staff/variants/{book.pk}/", change, format="json")
    body = {"lines": [{"variant": v.pk, "quantity": 1} for v in (shirt, book)], "address": BERLIN}
    assert staff.post("/api/v1/orders/quote/", body, format="json").json()["taxes"] == [
        {"percent": "19.000", "net": 3277, "tax": 623, "gross": 3900},
        {"percent": "7.000", "net": 2000, "tax": 140, "gross": 2140},
    ]


def test_a_swap_stays_within_its_class(germany):
    paper = make_variant(price=2140, tax_class="books")
    other = make_variant(product=paper.product, price=2140)
    pay(order := place((paper, 1), address=BERLIN))
    line = fresh(order).items[0].pk
    with pytest.raises(Invalid) as refusal:
        services.swap_variant(
            order_id=order.pk, request_id="a", line_id=line, variant_id=other.pk, actor="staff"
        )
    assert "tax classes" in str(vars(refusal.value))


def test_the_audit_finds_tax_that_moved_between_rates(germany):
    shirt, book = fresh(place(*shirt_and_book(), address=BERLIN)).items
    OrderLine.objects.filter(pk=shirt.pk).update(tax=F("tax") - 1)
    OrderLine.objects.filter(pk=book.pk).update(tax=F("tax") + 1)
    assert "not what that rate gives" in str(audit())


def test_an_export_pays_the_full_price_unless_the_shop_chooses(germany):
    assert place(*shirt_and_book(), address=NEW_YORK).total == 6040


def test_an_export_pays_net_prices_and_ships_free_by_those_shown(exporting):
    order = place(*shirt_and_book(), address=NEW_YORK, shipping_method=post(free_above=6000))
    assert [line.unit_price for line in fresh(order).items] == [3277, 2000]
    assert (order.total, order.tax, order.shipping, order.vat_taken_off) == (5277, 0, 0, 763)
    assert not audit()
    OrderLine.objects.filter(unit_price=2000).update(with_vat=order.items[0].with_vat)
    assert "is an export" in str(audit())


def test_a_new_address_takes_the_vat_off_and_puts_it_back(exporting):
    customer = make_customer()
    coupon = make_coupon(percent_off=10, claimed_by=[customer]).code
    order = place(*shirt_and_book(), address=BERLIN, customer=customer, coupon=coupon)

    def move(address):
        services.change_order_address(customer=customer, order_id=order.pk, address=address)
        assert not audit()
        return fresh(order)

    assert [move(each).total for each in (NEW_YORK, BERLIN, NEW_YORK)] == [4749, 5436, 4749]
    pay(fresh(order))
    assert move(NEW_YORK | {"postal_code": "10002"}).total == 4749
    with pytest.raises(PriceChanged) as refusal:
        move(BERLIN)
    assert "54.36" in str(refusal.value)


@pytest.mark.parametrize("fields", [{"included": False}, {"tax_class": "a"}, {"country": "FR"}])
def test_only_one_included_standard_rate_is_taken_off(exporting, fields):
    if "country" not in fields:
        TaxRate.objects.all().delete()
    rate = {"country": "DE", "percent": 19, "included": True, "deducted_for_exports": True}
    with pytest.raises(Invalid):
        save_tax_rate(**rate | fields)


CLASSES = ["", "books", "food"]
GOODS = st.tuples(st.integers(0, 9000), st.integers(1, 3), st.sampled_from(CLASSES), st.booleans())
RATE = st.tuples(st.sampled_from(["0", "5.5", "7", "19"]), st.booleans())


@settings(max_examples=30, deadline=None)
@given(
    goods=st.lists(GOODS, min_size=2, max_size=4),
    rates=st.dictionaries(st.sampled_from(CLASSES), RATE, min_size=1),
    included=st.booleans(),
    address=st.sampled_from([BERLIN, BERLIN, NEW_YORK]),
    percent_off=st.integers(1, 100),
)
def test_any_mix_adds_up(goods, rates, included, address, percent_off):
    TaxRate.objects.all().delete()
    for name, (percent, on_shipping) in rates.items():
        TaxRate.objects.create(
            country="DE",
            tax_class=name,
            percent=Decimal(percent),
            included=included,
            on_shipping=on_shipping,
            deducted_for_exports=included and not name,
        )
    customer = make_customer()
    order = place(
        *((make_variant(price=p, tax_class=c, taxable=t), n) for p, n, c, t in goods),
        customer=customer,
        coupon=make_coupon(percent_off=percent_off, claimed_by=[customer]).code,
        address=address,
        shipping_method=post(),
    )
    rows = Order.objects.get(pk=order.pk).taxes
    assert (sum(row.gross for row in rows), sum(row.tax for row in rows)) == (
        order.total,
        order.tax,
    )
    assert all(abs(row.net * row.percent / 100 - row.tax) < 1 for row in rows)
    assert not audit()
