"""The sections that the home page is made of."""

from branding.hidden_links import hidden_among
from branding.links import is_link
from branding.models import HomeSection
from catalog.models import CollectionItem, public_now
from core.db import advisory_lock, bounded_transaction

_DEFAULT_KINDS = (
    HomeSection.Kind.NEXT_DROP,
    HomeSection.Kind.PRODUCTS,
    HomeSection.Kind.PAST_DROPS,
    HomeSection.Kind.SUBSCRIBE,
)


def published_sections() -> list[HomeSection]:
    """A shop that has published none gets the default ones."""
    published = HomeSection.objects.filter(is_published=True).select_related("collection")
    return list(published) or _default_sections()


def public_sections() -> list[HomeSection]:
    """Without those that would give away a draft, or a drop that is not announced."""
    sections = published_sections()
    hidden = hidden_among(each.link for each in sections if each.is_written)
    items = CollectionItem.objects.filter(
        public_now("product__"),
        collection__in={each.collection_id for each in sections},
        collection__published=True,
    )
    filled = set(items.order_by().values_list("collection", flat=True).distinct())
    return [
        each
        for each in sections
        if (each.kind != HomeSection.Kind.COLLECTION or each.collection_id in filled)
        and (not each.is_written or has_usable_link(each, hidden))
    ]


def has_usable_link(section: HomeSection, hidden: set[str]) -> bool:
    """Or none at all."""
    return not section.link or (is_link(section.link) and section.link not in hidden)


def store_default_sections() -> None:
    """So that a merchant starts from the page as it is, and a first section replaces nothing."""
    with bounded_transaction():
        advisory_lock("default home sections")
        if not HomeSection.objects.exists():
            HomeSection.objects.bulk_create(_default_sections())


def _default_sections() -> list[HomeSection]:
    return [
        HomeSection(kind=kind, position=10 * number)
        for number, kind in enumerate(_DEFAULT_KINDS, 1)
    ]
