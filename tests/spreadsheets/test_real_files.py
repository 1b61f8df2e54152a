import csv
import re
from decimal import Decimal

import pytest
from django.db.models import Sum
from django.db.models.functions import Coalesce

from catalog.models import Product, Variant
from core.money import to_major
from inventory.models import Stock
from shop.testing.shopping import audit
from spreadsheets.catalog import import_products
from tests.support.database import statements

SHOPIFY = [
    ("partners-apparel", 25, 96, 457, "10388.00"),
    ("partners-bicycles", 284, 1121, 48966, "135291.29"),
    ("partners-snowdevil", 278, 622, 2484, "146039.12"),
    ("template-new-headers", 2, 15, 513, "286.85"),
    ("merchant-no-qty-column", 14, 19, 0, "44369.00"),
]


def writes_of_importing(path):
    with statements() as sql:
        import_products(path, actor="test")
    return [each for each in sql if not each.startswith("SELECT") or "FOR NO KEY" in each]


@pytest.mark.parametrize(("name", "products", "variants", "stock", "prices"), SHOPIFY)
def test_shopify_files_import_to_their_figures(real_files, name, products, variants, stock, prices):
    path = real_files / "shopify" / f"{name}.csv"
    report = import_products(path, actor="test")

    assert (report.counts["products"], report.counts["variants"]) == (products, variants)
    assert (Product.objects.count(), Variant.objects.count()) == (products, variants)
    assert Stock.objects.aggregate(n=Sum("total", default=0))["n"] == stock
    assert to_major(Variant.objects.aggregate(n=Sum("price"))["n"]) == Decimal(prices)
    assert not Variant.objects.filter(sku__startswith="'").exists()
    assert not Variant.objects.filter(barcode__startswith="'").exists()
    assert writes_of_importing(path) == []
    assert audit() == []


@pytest.mark.parametrize(
    ("name", "products", "variants", "regular_prices"),
    [("sample_products", 16, 21, "682.00"), ("export-nail-supply", 3987, 6463, "149547.55")],
)
def test_every_woocommerce_row_is_imported_or_warned_of(
    real_files, name, products, variants, regular_prices
):
    path = real_files / "woocommerce" / f"{name}.csv"
    report = import_products(path, actor="test")

    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = dict(enumerate(csv.DictReader(file), 2))
    skipped = {int(re.match(r"Row (\d+)", w)[1]) for w in report.warnings if "Skipped" in w}
    kept = [row for number, row in rows.items() if number not in skipped]
    sellable = sorted(row["SKU"] for row in kept if row["Type"] != "variable")
    assert sorted(Variant.objects.values_list("sku", flat=True)) == sellable
    assert (Product.objects.count(), len(sellable)) == (products, variants)
    regular = Variant.objects.aggregate(n=Sum(Coalesce("compare_at_price", "price")))["n"]
    assert to_major(regular) == Decimal(regular_prices)
    assert not Product.objects.filter(title__contains="&amp;").exists()
    hidden = [row["Name"] for row in kept if "hidden" in row.values()]
    assert set(Product.objects.filter(title__in=hidden).values_list("status")) == {("draft",)}
    assert writes_of_importing(path) == []
    assert audit() == []
