"""A list of SKUs and quantities, which sets what is available and changes nothing else."""

from collections import defaultdict

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from catalog.models import Variant
from spreadsheets.catalog.drafts import Count, ProductDraft, VariantDraft, quantity_in
from spreadsheets.tables import Layout, Row, Table
from spreadsheets.tables.guards import is_damaged
from spreadsheets.tables.reports import quoted

PRICE, QUANTITY = "Price", "Stock"
LAYOUT = Layout(
    name=gettext_noop("stock list"),
    columns={
        "SKU": ["Variant SKU"],
        QUANTITY: ["Quantity", "Qty", "Inventory quantity", "Variant Inventory Qty"],
    },
    needs=[["SKU", QUANTITY]],
    numeric=[QUANTITY],
)


def read_products(table: Table) -> list[ProductDraft]:
    handles = defaultdict(list)
    with_sku = Variant.objects.exclude(sku="").order_by()
    for sku, handle in with_sku.values_list("sku", "product__handle"):
        handles[sku].append(handle)
    drafts: dict[str, ProductDraft] = {}
    first: dict[str, Row] = {}
    for row in table.rows:
        if (quantity := quantity_in(row, QUANTITY)) is None:
            if not row[QUANTITY]:
                row.warn(_("It is blank, so the stock stays as it is."), QUANTITY)
            continue
        if is_damaged(sku := row.code("SKU", needed=True)):
            continue
        named = {"sku": quoted(sku), "row": first.setdefault(sku, row).number}
        if not handles[sku]:
            row.refuse(_("No variant has the SKU %(sku)s.") % named, "SKU")
        elif len(handles[sku]) > 1:
            row.refuse(_("Several variants have the SKU %(sku)s.") % named, "SKU")
        elif first[sku] is not row:
            row.refuse(_("Row %(row)s has %(sku)s too.") % named, "SKU")
        else:
            [handle] = handles[sku]
            variant = VariantDraft(row, {"sku": sku}, None, counted=True, count=Count(quantity))
            drafts.setdefault(handle, ProductDraft(row, handle)).variants.append(variant)
    return list(drafts.values())
