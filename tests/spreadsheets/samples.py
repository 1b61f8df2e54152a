"""Small files, and short ways to send and read them."""

import csv
from io import BytesIO, StringIO

import pytest
from django.core.management import call_command
from openpyxl import Workbook

from catalog.models import Product, Variant
from spreadsheets.catalog import import_products
from spreadsheets.tables import BadFile, ReadOptions

HEADER = (
    "Handle,Title,Vendor,Option1 Name,Option1 Value,"
    "Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price\n"
)
SHOES = (
    HEADER + "runner,Café Runner,Acme,Size,41,0042,shopify,50,179.90\n"
    "runner,,,,42,42,shopify,1200,1299.00\n"
    "cap,Cap,Acme,Title,Default Title,CAP,,,15.00\n"
)


def as_file(content):
    return BytesIO(content.encode() if isinstance(content, str) else content)


def send(content, importer=import_products, *, dry_run=False, **options):
    return importer(
        as_file(content), actor="ann@example.com", dry_run=dry_run, options=ReadOptions(**options)
    )


def refusal(content, importer=import_products, **options):
    with pytest.raises(BadFile) as refused:
        send(content, importer, **options)
    return refused.value.detail


def cells(text):
    return list(csv.reader(StringIO(text.removeprefix("\ufeff"))))


def records(text):
    return list(csv.DictReader(StringIO(text.removeprefix("\ufeff"))))


def as_csv(rows, **dialect):
    if isinstance(rows[0], dict):
        rows = [list(rows[0]), *(row.values() for row in rows)]
    text = StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(file := BytesIO())
    return file.getvalue()


def run(*arguments):
    call_command(*map(str, arguments), stdout=(printed := StringIO()), stderr=StringIO())
    return printed.getvalue()


def variant(sku):
    return Variant.objects.select_related("stock", "product").get(sku=sku)


def catalogue():
    """Everything that a product file can say, without the ids."""
    not_in_files = {"id", "created_at", "search_text", "sanitised_description"}
    own = [f.name for f in Product._meta.concrete_fields if f.name not in not_in_files]
    pools = {}
    return [
        (
            [str(getattr(product, name)) for name in own],
            [(image.url, image.alt) for image in product.images.all()],
            [
                (
                    *(v.options, v.sku, v.barcode, v.price, v.compare_at_price, v.weight_grams),
                    v.image_url,
                    v.stock and (v.stock.available, pools.setdefault(v.stock_id, len(pools))),
                )
                for v in product.variants.all()
            ],
        )
        for product in Product.objects.order_by("handle").prefetch_related(
            "brand", "images", "variants__stock"
        )
    ]
