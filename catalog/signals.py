"""How the catalogue tells the waiting room, which stands above it, of an edit."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.dispatch import Signal

from catalog.models import Product
from catalog.sales import SaleId

# Sent with `rooms`, after the commit.
waiting_rooms_changed = Signal()


def tell_waiting_rooms(edits: Iterable[tuple[Product, Collection[str]]]) -> None:
    """Takes each product with the names of its edited fields."""
    tell_rooms(
        {
            product.sale_id
            for product, names in edits
            if product.admit_per_minute or "admit_per_minute" in names
        }
    )


def tell_rooms(rooms: Collection[SaleId]) -> None:
    """A pause must not wait for a sweep."""
    if rooms:
        transaction.on_commit(lambda: waiting_rooms_changed.send_robust(Product, rooms=rooms))
