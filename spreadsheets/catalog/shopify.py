"""Shopify's product file, with its old or its new headers."""

import re
from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from catalog.models import Product
from inventory.services import MAX_UNITS
from spreadsheets.catalog import sale_rules
from spreadsheets.catalog.drafts import (
    MAX_OPTIONS,
    NAME_LENGTH,
    Count,
    Image,
    ProductDraft,
    VariantDraft,
    grams_in,
    handle_from,
    image_url,
    present,
    quantity_in,
)
from spreadsheets.catalog.selling import variant_flags, warn_of_hidden
from spreadsheets.tables import Layout, Row, Table
from spreadsheets.tables.reports import quoted
from spreadsheets.tables.rows import YES_OR_NO

OPTIONS = [(f"Option{n} Name", f"Option{n} Value") for n in range(1, MAX_OPTIONS + 1)]
SKU, PRICE, QUANTITY = "Variant SKU", "Variant Price", "Variant Inventory Qty"
TRACKER, POLICY = "Variant Inventory Tracker", "Variant Inventory Policy"
TAXABLE, SHIPPED = "Variant Taxable", "Variant Requires Shipping"
# Rushcart's own columns, which carry what Shopify's cannot. Shopify ignores them.
POSITION, POOL, EXPORTED = "Variant Position", "Variant Shared Stock", "Variant Qty At Export"
EXPORTED_TOTAL = "Variant Total At Export"

_VARIANT_COLUMNS = {
    SKU: ["SKU"],
    "Variant Barcode": ["Barcode", "Variant Barcodes", "Barcodes"],
    PRICE: ["Price"],
    "Variant Compare At Price": ["Compare-at price"],
    "Variant Grams": ["Weight value (grams)"],
    "Variant Image": ["Variant image URL"],
    TRACKER: ["Inventory tracker"],
    QUANTITY: ["Inventory quantity"],
}
LAYOUT = Layout(
    name=gettext_noop("Shopify product file"),
    columns={
        "Handle": ["URL handle"],
        "Body (HTML)": ["Description"],
        "Published": ["Published on online store"],
        "Image Src": ["Product image URL"],
        POLICY: ["Continue selling when out of stock"],
        TAXABLE: ["Charge tax"],
        SHIPPED: ["Requires shipping"],
        **_VARIANT_COLUMNS,
        **dict.fromkeys(["Gift Card", "Variant Fulfillment Service", EXPORTED_TOTAL], ()),
        **dict.fromkeys(["Title", "Vendor", "Type", "Product Category", "Tags", "Status"], ()),
        **dict.fromkeys(["Image Position", "Image Alt Text", POSITION, POOL, EXPORTED], ()),
        **dict.fromkeys([*sale_rules.FIRST_COLUMNS, *sale_rules.LAST_COLUMNS], ()),
        **dict.fromkeys([column for pair in OPTIONS for column in pair], ()),
    },
    needs=[["Handle"], ["Title"]],
    usual=["Title", PRICE],
    numeric=[PRICE, "Variant Compare At Price", "Variant Grams", QUANTITY],
    amounts=[PRICE, "Variant Compare At Price"],
)

_STATUSES = {
    "active": Product.Status.PUBLISHED,
    "draft": Product.Status.DRAFT,
    "unlisted": Product.Status.DRAFT,
    "archived": Product.Status.ARCHIVED,
}
_OVERSELLS = {"deny": False, "continue": True, **YES_OR_NO}


def read_products(table: Table) -> list[ProductDraft]:
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        groups[_handle(row)].append(row)
    groups.pop("", None)
    if TRACKER in table and QUANTITY not in table:
        table.warn(
            _("There is no %(column)s column, so new counted variants start with no stock.")
            % {"column": QUANTITY}
        )
    return [_product(handle, rows) for handle, rows in groups.items()]


def _handle(row: Row) -> str:
    given = row.text("Handle", NAME_LENGTH)
    if re.fullmatch(r"[-\w]+", given):
        return given
    handle = handle_from(given or row["Title"])
    if not handle:
        row.refuse(_("A row needs a handle, or a title to make one from."), "Handle")
    elif given:
        row.warn(
            _("%(given)s cannot be part of an address; using %(handle)s.")
            % {"given": quoted(given), "handle": handle},
            "Handle",
        )
    return handle


def _product(handle: str, rows: list[Row]) -> ProductDraft:
    # The row with the title holds the product's own fields, even after the sheet was sorted.
    main = next((row for row in rows if row["Title"]), rows[0])
    table = main.table
    draft = ProductDraft(main, handle, _status(main))
    if main["Title"] or "Title" not in table:
        draft.fields |= _product_fields(main) | sale_rules.fields_in(main)
        draft.brand = main.text("Vendor", NAME_LENGTH) if "Vendor" in table else None
        draft.images = _images(rows) if "Image Src" in table else None
    for row in rows:
        if row["Title"] not in {"", main["Title"]}:
            row.warn(
                _("Row %(number)s has the same handle, and its title is used.")
                % {"number": main.number},
                "Title",
            )
        if row.flag("Gift Card"):
            row.warn(_("This shop issues no gift cards, so buyers get no code."), "Gift Card")
    options = OPTIONS[
        : max((n for n, (_name, v) in enumerate(OPTIONS, 1) if v in table), default=0)
    ]
    draft.option_names = [
        next((row.text(name, NAME_LENGTH) for row in (main, *rows) if row[name]), "")
        for name, _value in options
    ]
    values = [value for _name, value in options]
    marks_variant = [*_VARIANT_COLUMNS, *values]
    flags = {row: _flags(row) for row in rows}
    draft.variants = [
        _variant(row, values, flags[row]) for row in rows if any(row[c] for c in marks_variant)
    ]
    if not draft.variants:
        draft.for_every_variant = flags[main]
    for row in flags.keys() - {variant.row for variant in draft.variants}:
        if False in flags[row].values() and flags[row] != draft.for_every_variant:
            row.warn(_("It names no variant, so what it says of tax and shipping is not used."))
    _refuse_repeats(draft.variants)
    return draft


def _product_fields(row: Row) -> dict[str, Any]:
    by_type = row["Type"] or "Product Category" not in row.table
    category = "Type" if by_type else "Product Category"
    return present(
        row,
        {
            "title": ("Title", row.text("Title", NAME_LENGTH)),
            "description": ("Body (HTML)", row.text("Body (HTML)")),
            "category": (category, row.text(category, NAME_LENGTH)),
            "tags": ("Tags", row.text("Tags")),
        },
    )


def _status(row: Row) -> dict[str, Any]:
    status, published = row.choice("Status", _STATUSES), row.flag("Published")
    if row["Status"].casefold() == "unlisted":
        warn_of_hidden(row, "Status")
    if published is False and status != Product.Status.ARCHIVED:
        return {"status": Product.Status.DRAFT}
    return {"status": status or Product.Status.PUBLISHED} if status or published else {}


def _images(rows: list[Row]) -> list[Image]:
    shown = [row for row in rows if image_url(row, "Image Src", row["Image Src"])]
    shown.sort(key=lambda row: row.whole("Image Position") or float("inf"))
    images: dict[str, Image] = {}
    for row in shown:
        alt = row.text("Image Alt Text", 512) if "Image Alt Text" in row.table else None
        images.setdefault(row["Image Src"], Image(row["Image Src"], alt))
    return list(images.values())


def _flags(row: Row) -> dict[str, bool]:
    return variant_flags(taxable=row.flag(TAXABLE), requires_shipping=row.flag(SHIPPED))


def _variant(row: Row, value_columns: list[str], flags: dict[str, bool]) -> VariantDraft:
    values = [row.text(column, NAME_LENGTH) for column in value_columns]
    if values and values[0].casefold() == "default title":
        values[0] = ""
    compare_at = "Variant Compare At Price"
    fields = present(
        row,
        {
            "sku": (SKU, row.code(SKU)),
            "barcode": ("Variant Barcode", row.code("Variant Barcode").partition(";")[0].strip()),
            "price": (PRICE, row.money(PRICE)),
            "compare_at_price": (compare_at, row.money(compare_at)),
            "weight_grams": ("Variant Grams", grams_in(row, "Variant Grams")),
            "image_url": ("Variant Image", image_url(row, "Variant Image", row["Variant Image"])),
        },
    )
    draft = VariantDraft(row, fields | flags, values if value_columns else None)
    _read_stock(row, draft)
    return draft


def _read_stock(row: Row, draft: VariantDraft) -> None:
    stocked = row[QUANTITY].casefold() != "not stocked"
    if TRACKER in row.table and not row[TRACKER]:
        draft.counted = False
        if stocked and row.decimal(QUANTITY, places=0):
            row.warn(_("It is blank, so stock is not counted and the quantity is unused."), TRACKER)
        return
    quantity = quantity_in(row, QUANTITY) if stocked else 0
    draft.counted = True if row[TRACKER] or quantity is not None else None
    draft.count = Count(
        quantity,
        pool=row[POOL] if POOL in row.table else None,
        exported=row.whole(EXPORTED, most=MAX_UNITS),
        exported_total=row.whole(EXPORTED_TOTAL, most=10**18),
    )
    if row.choice(POLICY, _OVERSELLS):
        row.warn(_("This shop never oversells, so selling stops when the stock is gone."), POLICY)


def _refuse_repeats(variants: list[VariantDraft]) -> None:
    first: dict[object, Row] = {}
    for variant in variants:
        name = variant.sku if variant.values is None else tuple(variant.values)
        # The shop's own export may hold variants that differ in nothing but their position.
        earlier = first.setdefault((name, variant.row[POSITION]), variant.row)
        if earlier is not variant.row:
            column = SKU if variant.values is None else OPTIONS[0][1]
            variant.row.refuse(
                _("Row %(number)s is the same variant of this product.")
                % {"number": earlier.number},
                column,
            )
