"""Edits to the catalogue. None writes a counter: likes and stock move only by their own deltas."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import IntegrityError
from django.db.models import Max
from django.utils.text import slugify

from catalog.listing import refresh_listing
from catalog.models import Brand, Product, ProductImage, Variant
from catalog.selectors import get_variant, one_of
from core.currency import fix_currency
from core.db import bounded_transaction
from core.errors import Invalid
from core.validation import require_valid
from inventory.services import create_stock

MAX_VARIANTS = 2048

Fields = Mapping[str, Any]


def create_product(*, title: str, variants: Sequence[Fields], actor: str, **fields: Any) -> Product:
    """Each variant's `stock` is its opening quantity, or None if it is not counted."""
    with bounded_transaction():
        product = _insert(title, fields.pop("handle", ""))
        _edit(product, fields)
        _add_variants(product, variants, actor)
        refresh_product(product)
    return product


def update_product(*, product_id: int, **fields: Any) -> Product:
    try:
        with bounded_transaction():
            product = lock_product(product_id)
            _edit(product, fields)
            refresh_listing([product.pk])
    except IntegrityError:
        raise _handle_taken() from None
    return product


def add_variant(*, product_id: int, actor: str, **fields: Any) -> Variant:
    with bounded_transaction():
        product = lock_product(product_id)
        [variant] = _add_variants(product, [fields], actor)
        refresh_product(product)
    return variant


def update_variant(*, variant_id: int, **fields: Any) -> Variant:
    with bounded_transaction():
        product = lock_product(get_variant(variant_id).product_id)
        Variant.objects.filter(pk=variant_id).update(**fields)
        refresh_product(product)
    return get_variant(variant_id)


def lock_product(product_id: int) -> Product:
    """Taken before any of its variants is written. Orders for it go on meanwhile."""
    return one_of(Product.objects.select_for_update(no_key=True), pk=product_id)


def refresh_product(product: Product) -> None:
    """Bring the product's copies of its variants' facts up to date."""
    used = [name for each in product.variants.values_list("options", flat=True) for name in each]
    names = [name for name in dict.fromkeys([*product.option_names, *used]) if name in used]
    Product.objects.filter(pk=product.pk).update(option_names=names)
    refresh_listing([product.pk])


def _insert(title: str, handle: str) -> Product:
    base = handle or slugify(title, allow_unicode=True)[:240] or "product"
    for candidate in [base] if handle else [base, f"{base}-{secrets.token_hex(4)}"]:
        product, created = Product.objects.get_or_create(
            handle=candidate, defaults={"title": title}
        )
        if created:
            return product
    raise _handle_taken()


def _handle_taken() -> Invalid:
    return Invalid.field("handle", "Another product has this handle.")


def _edit(product: Product, changes: Fields) -> None:
    fields = dict(changes)
    if (images := fields.pop("images", None)) is not None:
        product.images.all().delete()
        ProductImage.objects.bulk_create(
            ProductImage(product=product, position=position, **image)
            for position, image in enumerate(images)
        )
    if "brand" in fields:
        name = fields["brand"]
        fields["brand"] = Brand.objects.get_or_create(name=name)[0] if name else None
    for name, value in fields.items():
        setattr(product, name, value)
    require_valid(product)
    product.save(update_fields=list(fields))


def _add_variants(product: Product, wanted: Sequence[Fields], actor: str) -> list[Variant]:
    if product.variants.count() + len(wanted) > MAX_VARIANTS:
        raise Invalid.field("variants", f"A product has up to {MAX_VARIANTS:,} variants.")
    fix_currency()
    totals = [each["stock"] for each in wanted if each["stock"] is not None]
    rows = iter(create_stock(totals, cause="opening", actor=actor, reason="Opening stock"))
    last = product.variants.aggregate(last=Max("position", default=0))["last"]
    # The order in which the options were given, which jsonb forgets.
    product.option_names += [name for each in wanted for name in each.get("options", {})]
    return Variant.objects.bulk_create(
        Variant(
            product=product,
            position=position,
            **{**each, "stock": None if each["stock"] is None else next(rows)},
        )
        for position, each in enumerate(wanted, last + 1)
    )
