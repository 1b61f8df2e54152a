"""Each kind of import, and who may run it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from django.http import HttpRequest

from orders.permissions import FULFIL
from spreadsheets.catalog import import_products, import_stock
from spreadsheets.models import FileImport
from spreadsheets.orders import import_tracking
from spreadsheets.tables.commands import Importer


class Kind(NamedTuple):
    importer: Importer
    permissions: Sequence[str]
    needs: Callable[[Iterable[bool]], bool] = all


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
}


def kinds_open_to(request: HttpRequest) -> list[str]:
    has_perm = request.user.has_perm
    return [name for name, kind in KINDS.items() if kind.needs(map(has_perm, kind.permissions))]
