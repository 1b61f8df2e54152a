"""Handles for WooCommerce's products, which have none: by a known code, or else by name."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count

from django.utils.translation import gettext as _

from catalog.models import Product, Variant
from spreadsheets.catalog.drafts import ProductDraft, handle_from
from spreadsheets.tables.guards import is_damaged
from spreadsheets.tables.reports import quoted


def identify(drafts: list[ProductDraft]) -> list[ProductDraft]:
    """Rows that turn out to be variants of one product in the shop are merged."""
    owners, skus_of = _skus_in_shop()
    for draft in drafts:
        draft.handle = _owner(draft, owners)
    _identify_by_barcode(drafts)
    taken = {draft.handle for draft in drafts}
    in_shop = set(Product.objects.values_list("handle", flat=True))
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    merged: dict[str, ProductDraft] = {}
    for draft in drafts:
        if not draft.handle and "title" not in draft.fields:
            _explain_unknown(draft)
            continue
        if not draft.handle:
            draft.handle = next(
                handle
                for handle in _handles_for(draft, numbers, in_shop)
                # A product of the same name with other SKUs is another product.
                if handle not in taken and not (skus_of.get(handle) and _skus(draft))
            )
            taken.add(draft.handle)
        elif skus_of[draft.handle] > 1 and not draft.row["Type"]:
            # Perhaps a variation's row, whose name and images are not its product's.
            if draft.fields.get("status") == Product.Status.DRAFT:
                draft.row.warn(_("Without a Type it may be a variation, so the status stays."))
            draft = ProductDraft(draft.row, draft.handle, variants=draft.variants)
        _merge(merged, draft)
    return list(merged.values())


def _skus_in_shop() -> tuple[dict[str, set[str]], Counter[str]]:
    owners, skus_of = defaultdict(set), Counter[str]()
    with_sku = Variant.objects.exclude(sku="").order_by()
    for sku, handle in with_sku.values_list("sku", "product__handle"):
        if not is_damaged(sku):
            owners[sku].add(handle)
            skus_of[handle] += 1
    return owners, skus_of


def _skus(draft: ProductDraft) -> list[str]:
    return [sku for variant in draft.variants if (sku := variant.code("sku"))]


def _identify_by_barcode(drafts: list[ProductDraft]) -> None:
    """Only by a barcode that stands once in the file and once in the shop."""
    in_file = Counter(variant.code("barcode") for draft in drafts for variant in draft.variants)
    owners = defaultdict(list)
    with_barcode = Variant.objects.exclude(barcode="").order_by()
    for barcode, handle in with_barcode.values_list("barcode", "product__handle"):
        owners[barcode].append(handle)
    taken = {draft.handle for draft in drafts}
    for draft in (each for each in drafts if not each.handle):
        codes = (variant.code("barcode") for variant in draft.variants)
        handles = {owners[code][0] for code in codes if in_file[code] == len(owners[code]) == 1}
        if len(handles) == 1 and not handles & taken:
            taken |= handles
            [draft.handle] = handles


def _owner(draft: ProductDraft, owners: dict[str, set[str]]) -> str:
    handles = sorted({handle for sku in _skus(draft) for handle in owners.get(sku, ())})
    if len(handles) > 1:
        draft.row.refuse(
            _("It fits several products in the shop: %(handles)s.")
            % {"handles": ", ".join(handles[:5])},
            "SKU",
        )
    return handles[0] if handles else ""


def _handles_for(
    draft: ProductDraft, numbers: dict[str, Iterator[int]], in_shop: set[str]
) -> Iterator[str]:
    # A product may be stored under its name with the entities left in, as salt-amp-pepper.
    escaped = handle_from(draft.row["Name"])
    name = escaped if escaped in in_shop else handle_from(draft.fields["title"]) or "product"
    yield name
    if own := handle_from(draft.row["ID"] or draft.row["SKU"])[:50]:
        yield f"{name}-{own}"
    for number in numbers[name]:
        yield f"{name}-{number}"


def _merge(merged: dict[str, ProductDraft], draft: ProductDraft) -> None:
    earlier = merged.setdefault(draft.handle, draft)
    if earlier is draft:
        return
    if earlier.fields and draft.fields:
        cause = _("In the shop, this and row %(number)s are one product, %(handle)s.") % {
            "number": earlier.row.number,
            "handle": draft.handle,
        }
        draft.row.refuse(cause, "SKU")
    elif draft.fields:
        draft.variants += earlier.variants
        merged[draft.handle] = draft
    else:
        earlier.variants += draft.variants


def _explain_unknown(draft: ProductDraft) -> None:
    row = draft.row
    if "variation" not in row["Type"].casefold() and not row["Parent"]:
        if not is_damaged(row["SKU"]):
            row.refuse(_("The shop has no such SKU, and a new product needs a name."), "Name")
    elif "Parent" not in row.table:
        cause = _("A new variation needs this column. Add it, or map it (%(option)s).")
        row.refuse(cause % {"option": row.table.options.name_of("columns")}, "Parent")
    else:
        row.code("SKU", needed=True)
        row.warn(
            _("Skipped: no variable product here is %(text)s.") % {"text": quoted(row["Parent"])},
            "Parent",
        )
