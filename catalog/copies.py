"""A new draft that starts from another product."""

from typing import Any

from django.db.models import Model
from django.utils import timezone

from catalog.models import Product, Variant, if_ahead
from catalog.services import create_product, lock_product
from core.db import bounded_transaction


def duplicate_product(*, product_id: int, title: str, actor: str) -> Product:
    """The copy has no units, SKUs, barcodes, likes, raffle, early access or past dates."""
    with bounded_transaction():
        original = lock_product(product_id)
        fields = _edited_by_staff(original, but={"handle", "title", "status", "paused"})
        for name in ["sale_starts_at", "sale_ends_at"]:
            if fields[name] and fields[name] <= timezone.now():
                fields[name] = None
        fields["ships_on"] = if_ahead(original.ships_on)
        variants = list(original.variants.all())
        copy = create_product(
            title=title,
            status=Product.Status.DRAFT,
            option_names=original.option_names,
            images=[_edited_by_staff(image, but={"product"}) for image in original.images.all()],
            variants=[
                _edited_by_staff(variant, but={"product", "sku", "barcode"})
                | {"stock": 0 if variant.stock_id else None}
                for variant in variants
            ],
            actor=actor,
            **fields,
        )
        _share_stock_alike(variants, list(copy.variants.order_by("pk")))
    return copy


def _edited_by_staff(record: Model, *, but: set[str]) -> dict[str, Any]:
    return {
        field.attname: getattr(record, field.attname)
        for field in record._meta.concrete_fields
        if field.editable and not field.primary_key and field.name not in but
    }


def _share_stock_alike(originals: list[Variant], copies: list[Variant]) -> None:
    """Variants that drew on one stock row must do so in the copy, or it would oversell."""
    rows: dict[int | None, int | None] = {}
    for original, copy in zip(originals, copies, strict=True):
        if (row := rows.setdefault(original.stock_id, copy.stock_id)) != copy.stock_id:
            Variant.objects.filter(pk=copy.pk).update(stock=row)
