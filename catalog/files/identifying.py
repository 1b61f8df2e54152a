"""Handles for WooCommerce's products, which have none: by a known SKU, or else from the name."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count

from catalog.files.drafts import ProductDraft, handle_from
from catalog.models import Variant
from core.tables.guards import is_damaged
from core.tables.reports import quoted


def identify(drafts: list[ProductDraft]) -> list[ProductDraft]:
    """Rows that turn out to be variants of one product in the shop are merged."""
    owners, skus_of = _skus_in_shop()
    for draft in drafts:
        draft.handle = _owner(draft, owners)
    taken = {draft.handle for draft in drafts}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    merged: dict[str, ProductDraft] = {}
    for draft in drafts:
        if not draft.handle and "title" not in draft.fields:
            _explain_unknown(draft)
            continue
        if not draft.handle:
            draft.handle = next(
                handle
                for handle in _handles_for(draft, numbers)
                # A product of the same name with other SKUs is another product.
                if handle not in taken and not (skus_of.get(handle) and _skus(draft))
            )
            taken.add(draft.handle)
        elif skus_of[draft.handle] > 1 and not draft.row["Type"]:
            # Perhaps a variation's row, whose name and images are not its product's.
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
    return [v.sku for v in draft.variants if v.sku and not is_damaged(v.sku)]


def _owner(draft: ProductDraft, owners: dict[str, set[str]]) -> str:
    handles = sorted({handle for sku in _skus(draft) for handle in owners.get(sku, ())})
    if len(handles) > 1:
        draft.row.refuse(f"It fits several products in the shop: {', '.join(handles[:5])}.", "SKU")
    return handles[0] if handles else ""


def _handles_for(draft: ProductDraft, numbers: dict[str, Iterator[int]]) -> Iterator[str]:
    name = handle_from(draft.fields["title"]) or "product"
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
        cause = f"In the shop, this and row {earlier.row.number} are one product, {draft.handle}."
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
            row.refuse("The shop has no such SKU, and a new product needs a name.", "Name")
    elif "Parent" not in row.table:
        row.refuse("A new variation needs this column. Add it, or map it (--column).", "Parent")
    else:
        row.code("SKU", needed=True)
        row.warn(f"Skipped: no variable product here is {quoted(row['Parent'])}.", "Parent")
