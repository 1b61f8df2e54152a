"""A product's uploaded photos, and the variants that they are shown for."""

from collections.abc import Collection

from django.core.files import File
from django.db.models import Max
from django.utils.translation import gettext as _

from catalog.cache import forget_on_commit
from catalog.models import Product, ProductImage
from catalog.selectors import one_of
from catalog.services import lock_product
from core.db import bounded_transaction
from core.errors import Invalid
from core.uploads import store_picture
from core.validation import clean_fields

MAX_PHOTOS = 250


def upload_photo(*, product_id: int, file: File, alt: str = "") -> ProductImage:
    """Add a photo after the product's others."""
    fields = clean_fields(ProductImage, {"alt": alt})
    one_of(Product.objects.only("pk"), pk=product_id)
    picture = store_picture(file, delete_when_unused=True)  # Slow, so before the lock.
    with bounded_transaction():
        images = lock_product(product_id).images
        if images.count() >= MAX_PHOTOS:
            message = _("A product has up to %(most)s photos.") % {"most": MAX_PHOTOS}
            raise Invalid.field("file", message)
        last = images.aggregate(last=Max("position", default=-1))["last"]
        forget_on_commit()
        return images.create(url=picture.path, position=last + 1, **fields)


def show_photo_for(*, product_id: int, url: str, variant_ids: Collection[int]) -> None:
    """Make this the photo of these variants, and of no others."""
    with bounded_transaction():
        variants = lock_product(product_id).variants
        variants.filter(image_url=url).exclude(pk__in=variant_ids).update(image_url="")
        variants.filter(pk__in=variant_ids).update(image_url=url)
        forget_on_commit()
