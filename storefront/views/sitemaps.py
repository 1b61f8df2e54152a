"""What search engines read: the sitemap and robots.txt."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sitemaps import Sitemap, views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from branding.pages import published_pages
from catalog.collections import published_collections
from catalog.models import Product, public_now
from catalog.selectors import public_drops
from storefront.pages import shared_page


class _Section(Sitemap[Any]):
    limit = 2000  # Few enough that a crawler's request does not hold up buyers.

    def __init__(self, route: str, keys: Any) -> None:
        self._route, self._keys = route, keys

    def items(self) -> Any:
        return self._keys

    def location(self, item: Any) -> str:
        return reverse(self._route, args=[item] if item else [])

    def get_protocol(self, protocol: str | None = None) -> str:
        return urlsplit(settings.SHOP_URL).scheme

    def get_domain(self, site: Any = None) -> str:
        return str(urlsplit(settings.SHOP_URL).netloc)


def _sections() -> dict[str, Any]:
    products = Product.objects.filter(public_now()).order_by("pk")
    collections = published_collections()
    return {
        "home": _Section("storefront:home", [""]),
        "products": _Section("storefront:product", products.values_list("handle", flat=True)),
        "drops": _Section(
            "storefront:drop", public_drops().order_by("pk").values_list("slug", flat=True)
        ),
        "collections": _Section(
            "storefront:collection", collections.values_list("slug", flat=True)
        ),
        "pages": _Section("storefront:page", published_pages().values_list("slug", flat=True)),
    }


@shared_page
def sitemap(request: HttpRequest, section: str | None = None) -> HttpResponse:
    """A shop that is too large for one file gets an index of several."""
    sections = _sections()
    if section is None and any(each.paginator.num_pages > 1 for each in sections.values()):
        return views.index(request, sections, sitemap_url_name="storefront:sitemap").render()
    return views.sitemap(request, sections, section).render()


@shared_page
def robots(request: HttpRequest) -> HttpResponse:
    context = {"sitemap_url": settings.SHOP_URL + reverse("storefront:sitemap")}
    return render(request, "storefront/robots.txt", context, "text/plain; charset=utf-8")
