"""Edits to the catalogue. None writes a counter: likes and stock move only by their own deltas."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import IntegrityError
from django.db.models import Max
from django.db.models.functions import Now
from django.utils.translation import gettext as _

from catalog import sets
from catalog.cache import forget_on_commit
from catalog.events import note_new_products, watch_products
from catalog.handles import handle_after_renaming, handles_for
from catalog.listing import refresh_listing
from catalog.models import Brand, Drop, Product, ProductImage, SalePrice, Variant
from catalog.promotion_periods import refresh_promotions
from catalog.sale_edits import with_consequences
from catalog.selectors import get_variant, one_drop, one_of
from catalog.signals import tell_waiting_rooms
from catalog.validation import (
    Fields,
    check_ledger_note,
    clean_image,
    clean_new_variant,
    clean_new_variants,
    clean_product,
    clean_variant,
)
from core.currency import fix_currency
from core.db import bounded_transaction, violated_constraint
from core.errors import Invalid
from core.translated import with_merged_translations
from core.validation import clean_id, require_valid
from inventory.services import create_stock

MAX_VARIANTS = 2048


def create_product(*, title: str, variants: Sequence[Fields], actor: str, **fields: Any) -> Product:
    """Each variant's `stock` is its opening quantity, or None if it is not counted."""
    if not fields.get("handle"):
        fields.pop("handle", None)
    fields, variants = clean_product({"title": title, **fields}), clean_new_variants(variants)
    with bounded_transaction():
        if part_ids := {pk for each in variants for pk in each.get("parts", ())}:
            lock_products(sets.products_with(part_ids))
        product = _insert(fields.pop("title"), fields.pop("handle", ""))
        _edit(product, fields)
        _add_variants(product, variants, actor, prefix="variants.{}.")
        refresh_product(product)
    return product


def update_product(*, product_id: int, **fields: Any) -> Product:
    fields = clean_product(fields)
    try:
        with bounded_transaction():
            product = lock_product(product_id)
            if "title" in fields:
                fields.setdefault("handle", handle_after_renaming(product, fields["title"]))
            _edit(product, fields)
            refresh_listing([product.pk])
            tell_waiting_rooms([(product, fields)])
    except IntegrityError:
        raise _handle_taken() from None
    return product


def delete_product(*, product_id: int) -> None:
    with bounded_transaction():
        product = lock_product(product_id)
        sets.require_unused(product.variants.all())
        tell_waiting_rooms([(product, [])])
        product.delete()
        forget_on_commit()


def add_variant(*, product_id: int, actor: str, **fields: Any) -> Variant:
    fields = clean_new_variant(fields)
    with bounded_transaction():
        product = _lock_with_parts(product_id, fields.get("parts", ()))
        [variant] = _add_variants(product, [fields], actor)
        refresh_product(product)
    return get_variant(variant.pk) if variant.is_set else variant


def update_variant(*, variant_id: int, **fields: Any) -> Variant:
    """`parts` replaces those of a set, or makes one of a variant with no stock and no history."""
    parts = sets.clean_parts(fields.pop("parts")) if "parts" in fields else None
    variant_id, fields = clean_id("variant_id", variant_id), clean_variant(fields)
    try:
        with bounded_transaction():
            product = _lock_with_parts(get_variant(variant_id).product_id, parts or ())
            fix_currency()
            relinked = {"relinked_at": Now()} if "sku" in fields else {}
            Variant.objects.filter(pk=variant_id).update(**fields, **relinked)
            product.option_names += fields.get("options", {})
            refresh_product(product)
            if parts is not None:
                sets.replace_parts(product, get_variant(variant_id), parts)
                tell_waiting_rooms([(product, [])])
    except IntegrityError as error:
        if violated_constraint(error) != "variant_price_in_range":
            raise
        raise Invalid.field("price", _("This is not a usable price.")) from None
    return get_variant(variant_id)


def delete_variant(*, variant_id: int) -> None:
    with bounded_transaction():
        variant = get_variant(variant_id)
        product = lock_product(variant.product_id)
        sets.require_unused(product.variants.filter(pk=variant.pk))
        had_sale_price = SalePrice.objects.filter(variant=variant).exists()
        variant.delete()
        refresh_product(product)
        if had_sale_price:  # Lists would still sort its product by it.
            refresh_promotions()


def save_image(*, product_id: int, image_id: int | None = None, **fields: Any) -> ProductImage:
    """Add a picture or change one, leaving the product's others alone."""
    fields = clean_image(fields, new=not image_id)
    with bounded_transaction():
        images = lock_product(product_id).images
        forget_on_commit()
        if image_id is None:
            return images.create(**fields)
        return images.update_or_create(pk=image_id, defaults=fields)[0]


def delete_image(*, product_id: int, image_id: int) -> None:
    with bounded_transaction():
        lock_product(product_id).images.filter(pk=image_id).delete()
        forget_on_commit()


def lock_product(product_id: int) -> Product:
    """Taken before any of its variants is written. Orders for it go on meanwhile."""
    locking = Product.objects.select_for_update(no_key=True)
    product = one_of(locking, pk=clean_id("product_id", product_id))
    watch_products([product.pk])
    return product


def lock_products(product_ids: Collection[int]) -> dict[int, Product]:
    products = Product.objects.filter(pk__in=product_ids).order_by("pk")
    locked = products.defer("description", "sanitised_description", "search_text")
    found = {product.pk: product for product in locked.select_for_update(no_key=True)}
    watch_products(found)
    return found


def lock_drop(drop_id: int) -> Drop:
    """Taken before its products."""
    return one_drop(Drop.objects.select_for_update(no_key=True), pk=clean_id("drop_id", drop_id))


def refresh_product(product: Product) -> None:
    """Bring the product's copies of its variants' facts up to date."""
    used = [name for each in product.variants.values_list("options", flat=True) for name in each]
    names = [name for name in dict.fromkeys([*product.option_names, *used]) if name in used]
    Product.objects.filter(pk=product.pk).update(option_names=names)
    refresh_listing([product.pk])


def _lock_with_parts(product_id: int, part_ids: Collection[int]) -> Product:
    if part_ids:
        lock_products({clean_id("product_id", product_id), *sets.products_with(part_ids)})
    return lock_product(product_id)


def _insert(title: str, handle: str) -> Product:
    for candidate in [handle] if handle else handles_for(title):
        product, created = Product.objects.get_or_create(
            handle=candidate, defaults={"title": title}
        )
        if created:
            note_new_products([product.pk])
            return product
    raise _handle_taken()


def _handle_taken() -> Invalid:
    return Invalid.field("handle", _("Another product has this handle."))


def _edit(product: Product, changes: Fields) -> None:
    fields = with_merged_translations(product, with_consequences(product, changes))
    if fields.get("waitlist") and product.variants.filter(is_set=True).exists():
        raise Invalid.field("waitlist", _("A product with a set cannot have a waitlist."))
    if (images := fields.pop("images", None)) is not None:
        product.images.all().delete()
        ProductImage.objects.bulk_create(
            ProductImage(product=product, **{"position": position, **image})
            for position, image in enumerate(images)
        )
    if "brand" in fields:
        name = fields["brand"]
        fields["brand"] = Brand.objects.get_or_create(name=name)[0] if name else None
    for name, value in fields.items():
        setattr(product, name, value)
    require_valid(product)
    product.save(update_fields=list(fields))


def _add_variants(
    product: Product, wanted: Sequence[Fields], actor: str, prefix: str = ""
) -> list[Variant]:
    """`prefix` leads to a variant's fields in a refusal, with {} for its index."""
    if product.variants.count() + len(wanted) > MAX_VARIANTS:
        raise Invalid.field(
            "variants",
            _("A product has up to %(most)s variants.") % {"most": f"{MAX_VARIANTS:,}"},
        )
    check_ledger_note(actor=actor)
    made_of = {index: each["parts"] for index, each in enumerate(wanted) if "parts" in each}
    sets.require_usable(product, {f"{prefix.format(i)}parts": e for i, e in made_of.items()})
    fix_currency()
    totals = [each["stock"] for each in wanted if each["stock"] is not None]
    rows = iter(create_stock(totals, cause="opening", actor=actor, reason=_("Opening stock")))
    last = product.variants.aggregate(last=Max("position", default=0))["last"]
    # The order in which the options were given, which jsonb forgets.
    product.option_names += [name for each in wanted for name in each.get("options", {})]
    variants = Variant.objects.bulk_create(
        Variant(
            product=product,
            **{
                "position": position,
                **{name: value for name, value in each.items() if name != "parts"},
                "is_set": "parts" in each,
                "stock": None if each["stock"] is None else next(rows),
            },
        )
        for position, each in enumerate(wanted, last + 1)
    )
    sets.store_parts((variants[index], parts) for index, parts in made_of.items())
    return variants
