"""The columns of a product file that say how it is sold."""

from datetime import date

import pytest

from accounts.models import User
from catalog.models import Product
from orders.errors import LimitReached
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import place
from tests.spreadsheets.samples import as_xlsx, refusal, send
from tests.spreadsheets.test_products import round_trip

RULES = {
    "limit_by": ["phone", "email"],
    "limit_per_order": 2,
    "max_abandoned_holds": 3,
    "abandoned_wait_seconds": 600,
    "waitlist": True,
    "offer_seconds": 7200,
    "ships_on": date(2040, 3, 1),
}
COLUMNS = [name.replace("_", " ").title() for name in RULES]


@pytest.fixture
def tee():
    return make_variant(product=make_product(handle="tee", limit_per_customer=4, **RULES))


def rules():
    return Product.objects.values(*RULES).get()


def test_they_export_after_the_older_columns_and_import_back(tee):
    header = round_trip().splitlines()[0]
    assert header.endswith(
        ",".join(["Variant Taxable", *COLUMNS, "Status At Export", "Variant Key"])
    )
    assert rules() == RULES


def test_an_absent_column_keeps_its_rule_and_a_blank_cell_resets_it(tee):
    send("Handle,Title,Limit Per Customer\ntee,Tee,4\n")
    assert rules() == RULES
    send(f"Handle,{','.join(COLUMNS)}\ntee\n")
    assert rules() == {name: getattr(Product(), name) for name in RULES}


@pytest.mark.parametrize("cell", ["email, phone", "Email;PHONE;", "email phone email"])
def test_a_list_is_read_as_people_type_it(tee, cell):
    report = send(f'Handle,Limit By\ntee,"{cell}"\n')
    assert rules()["limit_by"] == ["email", "phone"]
    assert 'limit by "phone, email" to "email, phone"' in report.changes[0]


@pytest.mark.parametrize(
    "file",
    [
        "Handle,Ships On\ntee,13/5/2040\n",
        "Handle,Ships On\ntee,2040-05-13T00:00+09:00\n",
        as_xlsx(Products=[["Handle", "Ships On"], ["tee", date(2040, 5, 13)]]),
    ],
    ids=["typed", "with an offset", "workbook"],
)
def test_a_new_ship_date_is_the_day_as_written_and_for_new_orders(tee, file):
    [warning] = send(file).warnings
    assert ("keep theirs" in warning, rules()["ships_on"]) == (True, date(2040, 5, 13))
    assert send(file).warnings == []


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("Limit By", "email card", '"card" is not one of: email, phone, address'),
        ("Limit Per Order", "0", "not a whole number"),
        ("Max Abandoned Holds", "0", "not a whole number"),
        ("Abandoned Wait Seconds", "0", "not a whole number"),
        ("Offer Seconds", "2592001", "not a whole number"),
        ("Waitlist", "maybe", "not one of"),
        ("Ships On", "2/3/2040", "ambiguous"),
        ("Ships On", "March", "not a date"),
    ],
)
def test_a_bad_rule_is_named_and_nothing_is_written(tee, column, cell, cause):
    detail = refusal(f"Handle,{column}\ntee,{cell}\n")
    assert (f"Row 2, {column}" in detail, cause in detail, rules()) == (True, True, RULES)


def test_orders_from_before_an_imported_limit_by_count():
    variant = make_variant(product=make_product(handle="tee", limit_per_customer=1))
    first, second = (User.objects.create(email=f"kim+{tag}@example.com") for tag in "ab")
    place(variant, customer=first)
    send("Handle,Limit By\ntee,email\n")
    with pytest.raises(LimitReached):
        place(variant, customer=second)
