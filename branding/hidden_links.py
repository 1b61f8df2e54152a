"""A link to what buyers cannot see yet is left out, since its words would give that away."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from branding.models import Page
from catalog.collections import published_collections
from catalog.models import Drop, Product, public_now
from catalog.selectors import public_drops
from core.frontend import own_hosts

# /collections/all/ lists every product, unless a published collection has this name.
ALL_PRODUCTS = "all"

_RECORD = re.compile(r"/(collections|drops|pages|products)/(.+?)/?")


def hidden_among(addresses: Iterable[str]) -> set[str]:
    """One query for each kind of record that they lead to."""
    records = {each: found for each in addresses if (found := _RECORD.fullmatch(own_path(each)))}
    hidden = {
        kind: _hidden_names(kind, {each[2] for each in records.values() if each[1] == kind})
        for kind in {each[1] for each in records.values()}
    }
    return {address for address, found in records.items() if found[2] in hidden[found[1]]}


def own_path(address: str) -> str:
    """Empty for another site. Merchants often paste the whole address of their own page."""
    parts = urlsplit(address)
    is_own = parts.netloc in {"", *own_hosts()}
    return unquote(parts.path) if is_own else ""


def _hidden_names(kind: str, names: set[str]) -> set[str]:
    match kind:
        case "collections":
            shown = published_collections().filter(slug__in=names).values_list("slug", flat=True)
            return names - {ALL_PRODUCTS, *shown}
        case "products":
            products = Product.objects.filter(handle__in=names).exclude(public_now())
            return set(products.values_list("handle", flat=True))
        case "drops":
            drops = Drop.objects.filter(slug__in=names).exclude(pk__in=public_drops())
            return set(drops.values_list("slug", flat=True))
    pages = Page.objects.filter(slug__in=names, is_published=False)
    return set(pages.values_list("slug", flat=True))
