from django.db import IntegrityError

from catalog.files import shopify, woocommerce
from catalog.files.planning import Planner
from catalog.files.saving import CHANGED_MEANWHILE, save_plan
from catalog.files.turns import import_transaction
from core.errors import Busy
from core.tables import Progress, ReadOptions, Report, Source, no_progress, read_table


def import_products(
    source: Source,
    *,
    actor: str,
    dry_run: bool = False,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
) -> Report:
    """A Shopify or WooCommerce file, whole or not at all. Raises `BadFile` with every error."""
    table = read_table(source, [shopify.LAYOUT, woocommerce.LAYOUT], options, progress)
    is_woocommerce = table.layout is woocommerce.LAYOUT
    dialect = woocommerce if is_woocommerce else shopify
    report = Report()
    try:
        with import_transaction(dry_run=dry_run):
            planner = Planner(report, skus_are_unique=is_woocommerce, price_column=dialect.PRICE)
            plan = planner.compare(dialect.read_products(table), progress)
            table.raise_errors()
            if not dry_run and (plan.new_products or plan.changes.product_ids):
                save_plan(plan, actor=actor, progress=progress)
    except IntegrityError as error:  # Someone took a handle, or deleted a product, meanwhile.
        raise Busy(CHANGED_MEANWHILE) from error
    if not table.rows:
        table.warn("The file has a header and no rows.")
    report.warnings = table.warnings
    return report
