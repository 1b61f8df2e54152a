"""Each kind of import, and who may run it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from django.http import HttpRequest

from orders.permissions import FULFIL
from spreadsheets.catalog import import_products, import_stock
from spreadsheets.customers import import_customers
from spreadsheets.models import FileImport
from spreadsheets.orders import import_tracking
from spreadsheets.redirects import import_redirects
from spreadsheets.tables import Importer


class Kind(NamedTuple):
    importer: Importer
    permissions: Sequence[str]
    needs: Callable[[Iterable[bool]], bool] = all
    # Whether a confirmation lapses when the file would no longer do just what its preview showed.
    holds_to_preview: bool = True


KINDS: dict[str, Kind] = {
    FileImport.Kind.PRODUCTS: Kind(
        import_products,
        [
            *("catalog.add_product", "catalog.change_product"),
            *("catalog.add_variant", "catalog.change_variant", "inventory.change_stock"),
        ],
    ),
    FileImport.Kind.STOCK: Kind(import_stock, ["inventory.change_stock"]),
    FileImport.Kind.TRACKING: Kind(import_tracking, FULFIL, needs=any),
    # In an open shop someone on a long list always subscribes or orders meanwhile.
    FileImport.Kind.CUSTOMERS: Kind(
        import_customers,
        ["audience.view_contact", "audience.add_contact", "audience.change_contact"],
        holds_to_preview=False,
    ),
    FileImport.Kind.REDIRECTS: Kind(
        import_redirects, ["branding.add_redirect", "branding.change_redirect"]
    ),
}


def kinds_open_to(request: HttpRequest) -> list[str]:
    has_perm = request.user.has_perm
    return [name for name, kind in KINDS.items() if kind.needs(map(has_perm, kind.permissions))]
