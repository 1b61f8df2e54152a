"""The examples that `up --demo` puts into an empty shop."""

from catalog.models import Product
from core.db import bounded_transaction
from operations.demo.branding import add_brand, add_home_page, add_pages, add_size_guide
from operations.demo.catalogue import add_catalogue
from operations.demo.drops import add_drops


def load_demo() -> None:
    """Does nothing to a shop that has products, and replaces nothing in one that has none."""
    if Product.objects.exists():
        return
    with bounded_transaction():
        add_catalogue()
        add_drops()
        add_pages()
        add_size_guide()
        add_home_page()
        add_brand()
