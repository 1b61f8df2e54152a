"""What an edit of a product's sale rules may not do, and what else it changes."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.models import Drop, Product
from core.errors import Invalid

# A product's fields that its drop writes, each with the drop's name for it.
FROM_THE_DROP = {
    "sale_starts_at": "starts_at",
    "sale_ends_at": "ends_at",
    "paused": "paused",
    "admit_per_minute": "admit_per_minute",
    "announced_at": "announced_at",
    "drop_limit": "limit_per_customer",
    "early_access_at": "early_access_at",
}
OUT_OF_ITS_DROP = dict.fromkeys(["drop_id", "announced_at", "drop_limit", "early_access_at"])


def rules_of(drop: Drop) -> dict[str, Any]:
    """The fields that it gives each of its products."""
    return {name: getattr(drop, own) for name, own in FROM_THE_DROP.items()}


def with_consequences(product: Product, edits: Mapping[str, Any]) -> dict[str, Any]:
    """The fields to write for these edits. `product` is as it was before them."""
    fields = dict(edits)
    changed = [name for name in FROM_THE_DROP if name in edits]
    changed = [name for name in changed if edits[name] != getattr(product, name)]
    if changed and (drop := product.current_drop):
        message = _("The drop “%(title)s” sets this. Change it there.") % {"title": drop.title}
        raise Invalid.fields({name: [message] for name in changed})
    if changed and product.drop_id:
        fields |= OUT_OF_ITS_DROP
    if "sale_starts_at" in changed and has_come(product.sale_starts_at):
        fields["early_access_at"] = None
    counts_people = fields.get("limit_by", product.limit_by)
    if counts_people and not fields.get("limit_per_customer", product.limit_per_customer):
        fields["limit_per_customer"] = 1  # Or counting accounts together would limit nothing.
    return fields


def has_come(opening: datetime | None) -> bool:
    """Early access follows an opening that is moved before this, and is over from then on."""
    return opening is None or opening <= timezone.now()
