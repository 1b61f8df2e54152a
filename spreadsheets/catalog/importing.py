from django.db import IntegrityError
from django.utils.translation import gettext as _

from core.errors import Busy
from spreadsheets.catalog import shopify, stock_list, woocommerce
from spreadsheets.catalog.locks import import_transaction
from spreadsheets.catalog.planning import Planner
from spreadsheets.catalog.saving import CHANGED_MEANWHILE, save_plan
from spreadsheets.catalog.unread_columns import check_unread_columns
from spreadsheets.tables import Progress, ReadOptions, Report, Source, no_progress, read_table

# Of two that fit a header equally well, the earlier is taken.
_DIALECTS = [stock_list, shopify, woocommerce]


def import_products(
    source: Source,
    *,
    actor: str,
    dry_run: bool = False,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
) -> Report:
    """A product file or a stock list, whole or not at all. Raises `BadFile` with every error."""
    table = read_table(source, [dialect.LAYOUT for dialect in _DIALECTS], options, progress)
    dialect = next(each for each in _DIALECTS if each.LAYOUT is table.layout)
    check_unread_columns(table, price=dialect.PRICE, quantity=dialect.QUANTITY)
    by_sku = dialect is not shopify
    report = Report()
    try:
        with import_transaction(dry_run=dry_run):
            planner = Planner(report, skus_are_unique=by_sku, price_column=dialect.PRICE)
            plan = planner.compare(dialect.read_products(table), progress)
            table.raise_errors()
            if not dry_run and (plan.new_products or plan.changes.product_ids):
                save_plan(plan, actor=actor, progress=progress)
    except IntegrityError as error:  # Someone took a handle, or deleted a product, meanwhile.
        raise Busy(str(CHANGED_MEANWHILE)) from error
    if not table.rows:
        table.warn(_("The file has a header and no rows."))
    report.warnings = table.warnings
    return report
