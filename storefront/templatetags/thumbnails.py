from typing import Any

from django import template
from django.db.models import OuterRef, QuerySet, Subquery

from catalog.models import ProductImage, Variant
from core.statements import compiled, given
from orders.cart.rules import CartItem

register = template.Library()


@register.simple_tag
def with_thumbnails(items: list[CartItem]) -> list[tuple[CartItem, ProductImage | None]]:
    """Each item with its picture."""
    rows = _addresses(ids=[item.offer.variant_id for item in items])
    addresses = {pk: own or cover for pk, own, cover in rows}
    images = {pk: ProductImage(url=address) for pk, address in addresses.items() if address}
    return [(item, images.get(item.offer.variant_id)) for item in items]


@compiled
def _addresses() -> QuerySet[Variant, Any]:
    cover = ProductImage.objects.filter(product=OuterRef("product")).values("url")[:1]
    variants = Variant.objects.filter(pk__in=given("ids")).annotate(cover=Subquery(cover))
    return variants.values_list("pk", "image_url", "cover")
