"""A product as pages show it."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import uuid4

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.cache import cached_in_process
from catalog.models import Product, ProductImage, Variant
from catalog.sale_rules import SaleState, sale_state
from catalog.selectors import published_products
from catalog.supply import Supply, supply_among
from core.errors import NotFound
from drops.models import Raffle


@dataclass(frozen=True)
class Shown:
    """A product with what its card and page work out."""

    product: Product
    # Names this reading of the product, for the fragments that are rendered from it.
    # With None, no fragment is kept.
    version: int | None = field(default_factory=lambda: uuid4().int, compare=False)
    # The variant that is meant, as in a row of the cart.
    variant_id: int | None = None

    @property
    def state(self) -> SaleState:
        return sale_state(self.product, timezone.now())

    @property
    def supply(self) -> Supply:
        return supply_among(self.product.variants.all())

    @cached_property
    def raffle(self) -> Raffle | None:
        """The one that is running. It is read once for each reading of the product."""
        return self.product.raffles.filter(finished_at=None).first()

    @property
    def early_access_at(self) -> datetime | None:
        return self.product.early_access_at

    @property
    def has_early_access(self) -> bool:
        return self.early_access_at is not None

    @property
    def last_draw_id(self) -> int | None:
        """Its latest raffle that was drawn. Known only for a product from `find_published`."""
        return getattr(self.product, "last_draw_id", None)

    @property
    def sizes_to_wait_for(self) -> list[Variant]:
        if not self.product.waitlist or self.state not in {SaleState.OPEN, SaleState.PAUSED}:
            return []
        return [variant for variant in self.product.variants.all() if variant.available == 0]

    @property
    def prices_differ(self) -> bool:
        return len({variant.price for variant in self.product.variants.all()}) > 1

    @property
    def former_price(self) -> int | None:
        """The cheapest variant's compare-at price, where it makes the price a reduction."""
        cheapest = min(self.product.variants.all(), key=lambda each: each.price, default=None)
        if cheapest and cheapest.compare_at_price and cheapest.compare_at_price > cheapest.price:
            return cheapest.compare_at_price
        return None

    @property
    def image(self) -> Any:
        for variant in self.product.variants.all() if self.variant_id else ():
            if variant.pk == self.variant_id and variant.image_url:
                return ProductImage(url=variant.image_url)
        return next(iter(self.product.images.all()), None)

    @property
    def other_images(self) -> list[tuple[ProductImage, str]]:
        """Those after the first, each with the ids of the variants that it is shown for.

        A variant's picture that is not among the product's comes last, and is not a stored row.
        """
        ids: dict[str, list[str]] = {}
        for variant in self.product.variants.all():
            ids.setdefault(variant.image_url, []).append(str(variant.pk))
        images = list(self.product.images.all())
        known = {"", *(image.url for image in images)}
        others = images[1:] + [ProductImage(url=url) for url in ids if url not in known]
        return [(image, " ".join(ids.get(image.url, []))) for image in others]


def find_published(**wanted: object) -> Shown | None:
    """None is cached too: a withdrawn product may have a crowd asking after it."""
    return cached_in_process(
        f"page:shown:{wanted}",
        lambda: next(map(Shown, _published().filter(**wanted)), None),
    )


def _published() -> QuerySet[Product]:
    draws = Raffle.objects.filter(product=OuterRef("pk"), drawn_at__isnull=False).order_by("-pk")
    return published_products().annotate(last_draw_id=Subquery(draws.values("pk")[:1]))


def get_published(**wanted: object) -> Shown:
    if (shown := find_published(**wanted)) is None:
        raise NotFound(_("There is no such product."))
    return shown
