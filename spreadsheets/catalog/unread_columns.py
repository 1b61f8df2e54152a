"""Unknown columns are named, unless they show that the file is of another kind."""

import re

from django.utils.translation import gettext as _

from spreadsheets.catalog import shopify
from spreadsheets.tables import BadFile, Table
from spreadsheets.tables.layouts import simplified

_INVENTORY_EXPORT = re.compile(r"(?:location|coo|hscode|available(?:noteditable)?|onhand\w*)")


def check_unread_columns(table: Table, *, price: str, quantity: str) -> None:
    if price not in table and quantity not in table:
        _refuse_other_kinds(table, set(map(simplified, table.unread)))
    table.warn_of_unread_columns()


def _refuse_other_kinds(table: Table, names: set[str]) -> None:
    if {"expected", "counted"} <= names:
        way = "import_stock" if table.options.from_command else f"“{_('Kind')}”"
        raise BadFile(_("This is a count sheet. Import it as one (%(option)s).") % {"option": way})
    if table.layout is shopify.LAYOUT and any(map(_INVENTORY_EXPORT.fullmatch, names)):
        refusal = _(
            "This is Shopify's inventory export, which has several quantities for a variant. "
            "Keep the rows of one location, and map the column that holds what can be sold "
            '(%(option)s) as "Variant Inventory Qty=Available".'
        )
        raise BadFile(refusal % {"option": table.options.name_of("columns")})
