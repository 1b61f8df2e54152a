"""A link to what buyers cannot see yet is left out, since its words would give that away."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from django.db.models import Q, QuerySet

from branding.models import Page
from catalog.collections import published_collections
from catalog.models import Drop, Product, public_now
from catalog.selectors import public_drops
from core.frontend import own_hosts, values_in

# /collections/all/ lists every product, unless a published collection has this name.
ALL_PRODUCTS = "all"

_RECORD = re.compile(r"/(collections|drops|pages|products|raffles)/(.+?)/?")
# The kind of record that each placeholder of `SHOP_FRONTEND_URLS` names.
_NAMED_BY = {
    "handle": "products",
    "slug": "drops",
    "product": "product ids",
    "drop": "drop ids",
    "raffle": "raffles",
}


def hidden_among(addresses: Iterable[str]) -> set[str]:
    """One query for each kind of record that they lead to."""
    records = [(address, *record) for address in addresses for record in _records_at(address)]
    names: dict[str, set[str]] = defaultdict(set)
    for _address, kind, name in records:
        names[kind].add(name)
    hidden = {kind: _hidden_names(kind, some) for kind, some in names.items()}
    return {address for address, kind, name in records if name in hidden[kind]}


def own_path(address: str) -> str:
    """Empty for another site. Merchants often paste the whole address of their own page."""
    parts = urlsplit(address)
    is_own = parts.netloc in {"", *own_hosts()}
    return unquote(parts.path) if is_own else ""


def _records_at(address: str) -> Iterator[tuple[str, str]]:
    if found := _RECORD.fullmatch(own_path(address)):
        yield found[1], found[2]
    for page in ("product", "drop", "early_access", "raffle"):
        for placeholder, name in values_in(address, page).items():
            yield _NAMED_BY[placeholder], name


def _hidden_names(kind: str, names: set[str]) -> set[str]:
    match kind:
        case "collections":
            shown = published_collections().filter(slug__in=names).values_list("slug", flat=True)
            return names - {ALL_PRODUCTS, *shown}
        case "products" | "product ids":
            field = "handle" if kind == "products" else "pk"
            return _found(Product.objects.exclude(public_now()), field, names)
        case "drops" | "drop ids":
            field = "slug" if kind == "drops" else "pk"
            return _found(Drop.objects.exclude(pk__in=public_drops()), field, names)
        case "raffles":  # A draw can still be checked after its product is archived.
            secret = Product.objects.exclude(public_now() | Q(status=Product.Status.ARCHIVED))
            return _found(secret, "raffles", {n for n in names if n.isdecimal() and len(n) < 19})
    return _found(Page.objects.filter(is_published=False), "slug", names)


def _found(records: QuerySet[Any], field: str, names: set[str]) -> set[str]:
    return set(map(str, records.filter(**{f"{field}__in": names}).values_list(field, flat=True)))
