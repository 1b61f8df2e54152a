"""What the sections of the home page show."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, Subquery, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from branding.hidden_links import hidden_among
from branding.home import has_usable_link, published_sections
from branding.models import HomeSection
from catalog.cache import cached_in_process
from catalog.models import CollectionItem, Drop, DropItem, ProductImage, public_now
from catalog.selectors import current_drops, public_drops, published_products
from storefront.shown import Shown, ShownDrop

Kind = HomeSection.Kind

_CARDS_OF_A_COLLECTION = 8
_MOST_PAST_DROPS = 6


class PastDrop(NamedTuple):
    drop: Drop
    image: ProductImage | None


@dataclass(frozen=True)
class Home:
    # Those that have something to show, each with its cards if it is a collection.
    sections: list[tuple[HomeSection, list[Shown]]]
    # The product whose opening is nearest.
    next_product: Shown | None
    past_drops: list[PastDrop]

    @property
    def next_sale(self) -> Shown | ShownDrop | None:
        """That product's drop, or the product itself if it is in none."""
        return self.next_product.sale if self.next_product else None

    @property
    def image(self) -> ProductImage | None:
        """The first campaign picture, for the preview of a shared link."""
        for section, _cards in self.sections:
            if section.kind == Kind.NEXT_DROP and (sale := self.next_sale) and sale.image:
                return sale.image
            if section.kind == Kind.CAMPAIGN and section.image:
                return section.image
        return None


def current_home() -> Home:
    return cached_in_process("page:home", read_home)


def read_home(*, is_preview: bool = False) -> Home:
    """A preview also has the sections that wait for a draft or an announcement."""
    sections = published_sections()
    kinds = {section.kind for section in sections}
    product = current_drops(timezone.now()).first()
    past_drops = _past_drops() if Kind.PAST_DROPS in kinds else []
    cards = _cards_of({each.collection_id for each in sections if each.kind == Kind.COLLECTION})
    hidden = hidden_among(each.link for each in sections if each.is_written and not is_preview)

    def has_content(section: HomeSection) -> bool:
        match section.kind:
            case Kind.NEXT_DROP:
                return product is not None
            case Kind.COLLECTION:
                return section.collection_id in cards
            case Kind.PAST_DROPS:
                return bool(past_drops)
            case Kind.PRODUCTS | Kind.SUBSCRIBE:
                return True
        return has_usable_link(section, hidden)

    shown: list[HomeSection] = []
    for section in sections:
        # Between drops, the banner at the top of the page shows the shop's name.
        if has_content(section) or (section.kind == Kind.NEXT_DROP and not shown):
            shown.append(section)
    return Home(
        sections=[(each, cards.get(each.collection_id, [])) for each in shown],
        next_product=Shown(product) if product else None,
        past_drops=past_drops,
    )


def _cards_of(collection_ids: set[int | None]) -> dict[int | None, list[Shown]]:
    """The first products of each, in the same four queries however many there are."""
    place = Window(RowNumber(), partition_by="collection", order_by=["position", "product_id"])
    items = CollectionItem.objects.filter(
        public_now("product__"), collection__in=collection_ids, collection__published=True
    )
    first = items.annotate(place=place).filter(place__lte=_CARDS_OF_A_COLLECTION)
    pairs = list(first.values_list("collection_id", "product_id"))
    products = published_products().in_bulk({product_id for _, product_id in pairs})
    cards: dict[int | None, list[Shown]] = defaultdict(list)
    for collection_id, product_id in pairs:
        if product_id in products:
            cards[collection_id].append(Shown(products[product_id]))
    return dict(cards)


def _past_drops() -> list[PastDrop]:
    """Those that have opened, and have since ended, sold out or grown too old for the banner."""
    now = timezone.now()
    items = DropItem.objects.filter(public_now("product__"), drop=OuterRef("pk"))
    covers = items.filter(product__images__isnull=False).order_by(
        "position", "product__images__position", "product__images__id"
    )
    still_selling = current_drops(now).filter(drop=OuterRef("pk"))
    drops = (
        public_drops()
        .filter(Q(ends_at__lte=now) | Q(Exists(items), ~Exists(still_selling), starts_at__lte=now))
        .annotate(cover=Subquery(covers.values(url=F("product__images__url"))[:1]))
        .defer("story", "sanitised_story")
        .order_by("-starts_at", "-id")
    )
    return [
        PastDrop(each, ProductImage(url=url) if (url := each.picture_url or each.cover) else None)
        for each in drops[:_MOST_PAST_DROPS]
    ]
