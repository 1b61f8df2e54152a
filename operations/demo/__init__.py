"""The examples that `up --demo` puts into an empty shop."""

from catalog.models import Product
from core.db import bounded_transaction
from operations.demo.branding import add_brand, add_pages
from operations.demo.catalogue import add_catalogue


def load_demo() -> None:
    """Does nothing to a shop that has products, and replaces nothing in one that has none."""
    if Product.objects.exists():
        return
    with bounded_transaction():
        add_catalogue()
        add_pages()
        add_brand()
