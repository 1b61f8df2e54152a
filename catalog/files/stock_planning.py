"""Which stock rows a product file makes, and which quantities in it are news."""

from collections import defaultdict
from dataclasses import dataclass, field

from catalog.files.changes import Changes
from catalog.files.drafts import VariantDraft
from catalog.models import Variant

Placed = tuple[VariantDraft, Variant]


@dataclass
class StockPlan:
    # Each new row's opening quantity, with the variants that will point to it.
    new: list[tuple[int, list[Variant]]] = field(default_factory=list)
    # What is to be available of existing rows, by stock id.
    targets: dict[int, int] = field(default_factory=dict)


def plan_stock(placed: list[Placed], changes: Changes) -> StockPlan:
    pools: defaultdict[object, list[Placed]] = defaultdict(list)
    for draft, variant in placed:
        if draft.counted:
            pools[_pool(draft, variant)].append((draft, variant))
        elif draft.counted is False and variant.stock_id:
            draft.row.warn(f"{variant} is no longer counted, so it can be sold without limit.")
            changes.set(variant, {"stock_id": None}, draft.row, tell=False)
            changes.set(variant, {"imported_quantity": None}, draft.row, tell=False)
    plan, claimed = StockPlan(), set[int]()
    # The largest pool first, so that it is the variant leaving a pool that gets the new row.
    for members in sorted(pools.values(), key=len, reverse=True):
        _plan_pool(members, plan, claimed, changes)
    return plan


def _pool(draft: VariantDraft, variant: Variant) -> object:
    if draft.count.pool is None and variant.stock_id:
        return variant.stock_id
    return draft.count.pool or draft.row


def _plan_pool(members: list[Placed], plan: StockPlan, claimed: set[int], changes: Changes) -> None:
    holder = next((v for _, v in members if v.stock_id and v.stock_id not in claimed), None)
    news = [
        draft
        for draft, _ in members
        if draft.count.quantity is not None and not (holder and draft.count.as_exported)
    ]
    quantity = _agreed_quantity(news)
    if holder is None or holder.stock_id is None:
        plan.new.append((quantity or 0, [variant for _, variant in members]))
        for draft, variant in members:
            changes.mark(variant, "stock_id")
            if variant.pk:
                changes.note(variant, draft.row, f"counted afresh, from {quantity or 0}")
    else:
        claimed.add(holder.stock_id)
        # The same figure as last time is no news, and applying it would undo the sales since.
        if quantity is not None and quantity != holder.imported_quantity:
            plan.targets[holder.stock_id] = quantity
            changes.note(holder, news[0].row, f"available stock set to {quantity}")
        for draft, variant in members:
            changes.set(variant, {"stock_id": holder.stock_id}, draft.row)
    for draft, variant in members if quantity is not None else []:
        changes.set(variant, {"imported_quantity": quantity}, draft.row, tell=False)


def _agreed_quantity(drafts: list[VariantDraft]) -> int | None:
    if not drafts:
        return None
    first = drafts[0]
    for other in drafts:
        if other.count.quantity != first.count.quantity:
            other.row.refuse(f"It shares its stock with row {first.row.number}, which differs.")
    return first.count.quantity
