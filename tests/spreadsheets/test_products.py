import json
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from catalog.models import Product, Variant
from shop.testing.factories import counters, make_product, make_variant
from shop.testing.services import empty_database
from shop.testing.shopping import audit, pay, place
from spreadsheets.catalog import import_products
from tests.spreadsheets.samples import (
    HEADER,
    SHOES,
    as_csv,
    catalogue,
    records,
    refusal,
    run,
    send,
    variant,
)
from tests.support.database import statements


def test_skus_keep_their_zeros():
    send(SHOES)
    assert variant("0042") != variant("42")


def test_a_damaged_code_is_a_warning_and_never_replaces_a_sound_one():
    send(SHOES)
    report = send("Handle;Option1 Value;Variant SKU;Variant Barcode\nrunner;41;8.80123E+12;4,1E+12")
    assert [warning.partition(":")[0] for warning in report.warnings] == [
        "Row 2, Variant SKU",
        "Row 2, Variant Barcode",
    ]
    assert all("damaged by a spreadsheet" in warning for warning in report.warnings)
    assert variant("0042").label == "41"


def test_a_damaged_sku_is_an_error_where_it_must_find_the_variant():
    send(SHOES)
    message = refusal("Handle,Variant SKU,Variant Price\nrunner,42,5\nrunner,8.80123E+12,5\n")
    assert 'Row 3, Variant SKU: "8.80123E+12" was damaged by a spreadsheet' in message
    assert variant("42").price == 129900


def test_importing_again_brings_back_nothing_that_was_sold():
    send(SHOES)
    pay(place((variant("0042"), 12)))
    report = send(SHOES)
    assert (Product.objects.count(), Variant.objects.count(), report.changes) == (2, 3, [])
    assert counters(variant("0042")) == (50, 0, 12, 0)


def test_a_later_file_changes_only_what_it_has_columns_for():
    send(SHOES)
    pay(place((variant("0042"), 12)))
    place((variant("0042"), 3))
    send("Handle,Option1 Value,Variant Inventory Qty\nrunner,41,0\n")
    shoe = variant("0042")
    assert (shoe.price, shoe.product.title, shoe.stock.available) == (17990, "Café Runner", 0)
    assert (counters(shoe), counters(variant("42"))) == ((15, 3, 12, 0), (1200, 0, 0, 0))
    assert audit() == []


def test_an_update_refreshes_the_listing_and_leaves_likes_alone():
    send(SHOES)
    Product.objects.update(like_count=7)
    report = send(SHOES.replace("179.90", "99.00").replace("Café Runner,Acme", "Racer,Bolt"))
    product = variant("42").product
    assert (product.lowest_price, product.like_count, product.brand.name) == (9900, 7, "Bolt")
    assert "racer" in product.search_text
    assert "Row 2: Café Runner (41): price 179.90 to 99.00." in report.changes
    assert report.counts["changed_products"] == 1


def test_a_renamed_option_keeps_its_variants():
    send(SHOES)
    before = variant("42").pk
    send(SHOES.replace("Size", "EU size"))
    assert (variant("42").pk, variant("42").options) == (before, {"EU size": "42"})
    assert variant("42").product.option_names == ["EU size"]


def test_what_cannot_be_carried_over_is_warned_of():
    report = send(
        HEADER.replace("\n", ",Variant Inventory Policy\n")
        + "a,A,,,,A,shopify,-3,1,deny\nb,B,,,,B,shopify,1,1,CONTINUE\nc,C,,,,C,shopify,1,,\n"
    )
    assert [warning[:5] for warning in report.warnings] == ["Row 2", "Row 3", "Row 4", "Row 4"]
    assert variant("A").stock.total == 0
    assert Product.objects.get(handle="c").status == "draft"


def test_every_bad_row_is_named_and_nothing_is_written():
    bad = "runner,,,,41,X,shopify,1,1\nhat,,,,,H,shopify,1.5,1\nbag,Bag,,,Red,B,,,free\n"
    lines = refusal(SHOES + bad).splitlines()[1:]
    assert sorted(line.partition(":")[0] for line in lines) == [
        "Row 5, Option1 Value",
        "Row 6, Title",
        "Row 6, Variant Inventory Qty",
        "Row 7, Option1 Name",
        "Row 7, Variant Price",
    ]
    assert not Product.objects.exists()


def test_a_dry_run_reports_the_same_and_only_reads():
    with statements() as sql:
        preview = send(SHOES, dry_run=True)
    assert all(each.startswith("SELECT") and " FOR " not in each for each in sql)
    assert preview == send(SHOES)


def test_the_command_prints_json_or_fails_naming_the_cause(tmp_path):
    (path := tmp_path / "products.csv").write_text(SHOES.replace("Title,V", "Titel,V"), "cp1252")
    options = ["--encoding", "cp1252", "--column", "Title=Titel"]
    printed = json.loads(run("import_products", path, "--json", *options))
    assert (printed["products"], printed["variants"], printed["warnings"]) == (2, 3, [])
    with pytest.raises(CommandError, match="No such file"):
        run("import_products", tmp_path / "absent.csv")
    with pytest.raises(CommandError, match='no column "Kopf" to map from'):
        run("import_products", path, *options, "--column", "Vendor=Kopf")


def round_trip():
    before, exported = catalogue(), run("export_products")
    assert send(exported).changes == []
    empty_database()
    send(exported)
    assert catalogue() == before
    return exported


def test_a_formula_exports_as_text_and_imports_back():
    make_variant(product=make_product(title="=2+3"), sku="0042")
    [row] = records(round_trip())
    assert (row["Title"], row["Variant SKU"]) == ("'=2+3", "'0042")
    assert variant("0042").product.title == "=2+3"


def test_the_export_carries_what_shopify_has_no_columns_for():
    opening = datetime(2027, 3, 27, 9, tzinfo=UTC)
    drop = make_product(
        sale_starts_at=opening, limit_per_customer=1, paused=True, buyers="verified"
    )
    first = make_variant(product=drop)
    make_variant(product=drop, stock=None)
    wide = make_product(option_names=list("abcd"), status="archived")
    make_variant(product=wide, stock=first.stock, options=dict.fromkeys("abcd", "x"))
    round_trip()
    assert Product.objects.get(handle=drop.handle).buyers == "verified"


@pytest.mark.parametrize("name", ["shopify/partners-bicycles", "woocommerce/export-nail-supply"])
def test_a_real_catalogue_exports_and_imports_back_the_same(real_files, name):
    import_products(real_files / f"{name}.csv", actor="test")
    round_trip()


def test_an_edited_export_does_not_undo_sales_made_since():
    send(SHOES)
    pay(place((variant("0042"), 2)))
    rows = records(run("export_products"))
    pay(place((variant("0042"), 10)))
    rows[0]["Variant Price"], rows[1]["Variant Inventory Qty"] = "150.00", "5"
    send(as_csv(rows))
    assert (variant("0042").price, variant("0042").stock.available) == (15000, 38)
    assert variant("42").stock.available == 5


def test_a_retyped_option_or_brand_is_the_same_one():
    send(HEADER + "tee,Tee,Acme Co,Colour,Café Noir,,,,1\n")
    send(HEADER + "tee,Tee,ACME\xa0CO,Colour,cafe\u0301 noir,,,,2\n")
    only = Variant.objects.get()
    assert (only.price, only.product.brand.name) == (200, "Acme Co")


def test_a_barcode_with_thousands_marks_is_warned_of():
    [warning] = send('Title,Price,Barcode\nCap,1,"4,006,381,333,931"\n').warnings
    assert "damaged by a spreadsheet" in warning


def test_the_largest_stock_exports_and_imports_back():
    make_variant(stock=10**12)
    round_trip()
    assert Variant.objects.get().stock.total == 10**12
