"""What a file withdraws, or what the shop could not deliver, cannot be bought."""

import pytest

from catalog.models import Product, Variant
from core.errors import ShopError
from shop.testing.shopping import audit, cancel, pay, place
from tests.spreadsheets.samples import send, variant


def tees(enabled=1, *, stock="", shared="", parent=1, kind="variation"):
    return (
        "Type,SKU,Name,Published,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)\n"
        f'variable,T,Tee,{parent},{shared},,,Size,"S, M"\n'
        f'"{kind}",T-S,Tee - S,{enabled},{stock},20,T,Size,S\n'
        f"variation,T-M,Tee - M,{parent},,20,T,Size,M\n"
    )


@pytest.mark.parametrize(
    ("stock", "others", "again"),
    [({}, None, None), ({"stock": 5}, None, 6), ({"shared": 9}, 9, 9)],
    ids=["not counted", "its own", "shared"],
)
def test_a_variation_that_a_later_file_disables_stops_selling(stock, others, again):
    send(tees(**stock))
    held = place(variant("T-S"))
    assert send(tees(0, **stock)).warnings[0].startswith("Row 3, Published: ")
    cancel(held)
    with pytest.raises(ShopError):
        place(variant("T-S"))
    assert (variant("T-S").available, variant("T-M").available) == (0, others)
    assert send(tees(0, **stock)).changes == []
    kept = variant("T-M").stock_id
    send(tees(**stock).replace(",5,", ",6,"))
    assert (variant("T-S").available, variant("T-M").stock_id, audit()) == (again, kept, [])


@pytest.mark.parametrize(("sold", "left"), [(0, 5), (5, 0)])
def test_enabling_it_with_the_old_quantity_brings_no_sold_unit_back(sold, left):
    send(tees(stock=5))
    for _ in range(sold):
        pay(place(variant("T-S")))
    for _ in range(2):
        send(tees(0, stock=5))
    warnings = send(tees(stock=5)).warnings
    assert (variant("T-S").available, "stays at 0" in str(warnings)) == (left, bool(sold))


def test_a_variation_is_disabled_without_its_parents_row():
    send(tees(stock=5))
    header, _parent, small, _medium = tees(0, stock=5).splitlines()
    send(f"{header}\n{small}\n")
    assert variant("T-S").available == 0


def test_a_disabled_variation_is_not_added_and_those_of_a_draft_are():
    send(tees(0))
    assert [each.sku for each in Variant.objects.all()] == ["T-M"]
    send(tees(-1, parent=-1, stock=5))
    assert (variant("T-S").available, Product.objects.get().status) == (5, "draft")


@pytest.mark.parametrize(
    "file",
    [
        "Title,Price,Gift Card,Status\nCard,50,true,active\n",
        "Title,Price,Gift Card\nCard,50,true\n",
        'Type,Name,Regular price,Published\n"simple, downloadable, virtual",Song,2,1\n',
    ],
)
def test_a_gift_card_or_a_download_is_left_a_draft(file):
    [warning] = send(file).warnings
    assert ("draft" in warning, Product.objects.get().status) == (True, "draft")


def test_a_variation_that_is_only_a_download_is_not_on_sale():
    send(tees(kind="variation, downloadable, virtual"))
    assert (variant("T-S").available, variant("T-M").available) == (0, None)


def test_sold_individually_is_a_limit_of_one_an_order():
    send("Name,Regular price,Sold individually?\nPrint,90,1\n")
    assert Product.objects.get().limit_per_order == 1


def test_a_sale_price_that_will_not_start_by_itself_is_named_with_its_day():
    column = "Date sale price starts"
    [warning] = send(f"Name,Regular price,Sale price,{column}\nTee,20,15,2099-06-20\n").warnings
    assert (warning.startswith(f"Row 2, {column}: "), "2099-06-20" in warning) == (True, True)
