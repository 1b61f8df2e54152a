"""The order of a product's variants, as an edited export gives it."""

from catalog.models import Variant
from spreadsheets.catalog.changes import Changes
from spreadsheets.catalog.drafts import warn_of_place
from spreadsheets.catalog.shopify_columns import POSITION
from spreadsheets.catalog.stock_planning import Placed


def put_in_order(variants: list[Variant], placed: list[Placed], changes: Changes) -> None:
    """Of two rows with one place the upper goes first, so a file sent again changes nothing."""
    wishes = [(draft.place, draft.row, variant) for draft, variant in placed if draft.place]
    if not wishes:
        return
    rows = {id(variant): row for _place, row, variant in wishes}  # New ones have no key yet.
    ordered, place = [variant for variant in variants if id(variant) not in rows], 0
    for wished, row, variant in sorted(wishes, key=lambda wish: wish[0]):
        place = min(max(wished, place + 1), len(ordered) + 1)
        ordered.insert(place - 1, variant)
        if place != wished:
            warn_of_place(row, POSITION, place)
    if ordered != variants:
        first = min(variant.position for variant in variants)
        for position, variant in enumerate(ordered, first):
            changes.set(variant, {"position": position}, rows.get(id(variant), wishes[0][1]))
