from django import template
from django.db.models import OuterRef, Subquery

from catalog.cache import cached_in_process
from catalog.models import ProductImage, Variant
from orders.cart.rules import CartItem

register = template.Library()


@register.simple_tag
def with_thumbnails(items: list[CartItem]) -> list[tuple[CartItem, ProductImage | None]]:
    """Each item with its picture. A crowd that buys the same things shares one query."""
    ids = sorted(item.offer.variant_id for item in items)
    addresses = cached_in_process(f"thumbnails:{ids}", lambda: _addresses_of(ids))
    images = {pk: ProductImage(url=address) for pk, address in addresses.items() if address}
    return [(item, images.get(item.offer.variant_id)) for item in items]


def _addresses_of(variant_ids: list[int]) -> dict[int, str | None]:
    cover = ProductImage.objects.filter(product=OuterRef("product")).values("url")[:1]
    variants = Variant.objects.filter(pk__in=variant_ids).annotate(cover=Subquery(cover))
    return {pk: own or first for pk, own, first in variants.values_list("pk", "image_url", "cover")}
