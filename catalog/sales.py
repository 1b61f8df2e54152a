"""A sale has one opening, one queue and one early access: a drop, or a product outside any."""

from django.db.models import Q

# A product's id, or "drop-7". It names keys in Redis and travels in tickets.
SaleId = int | str


def drop_sale(drop_id: int) -> SaleId:
    return f"drop-{drop_id}"


def sale_of(product_id: int, drop_id: int | None) -> SaleId:
    return drop_sale(drop_id) if drop_id else product_id


def drop_id_of(sale: SaleId) -> int | None:
    prefix, _dash, number = str(sale).partition("-")
    return int(number) if prefix == "drop" else None


def ids_of(sale: SaleId) -> dict[str, int | None]:
    """The reverse of `sale_of`, as keyword arguments."""
    drop_id = drop_id_of(sale)
    return {"product_id": None if drop_id else int(sale), "drop_id": drop_id}


def belongs_to(sale: SaleId, *, product: str = "product", drop: str = "drop") -> Q:
    """For rows that name a product and a drop by these paths."""
    drop_id = drop_id_of(sale)
    return Q((drop, drop_id)) if drop_id else Q((product, sale))
