"""Writes a plan: first the rows that nobody can see yet, then the changed ones, and stock last."""

from collections import defaultdict
from functools import partial
from typing import Any
from uuid import uuid4

from django.db import connection, transaction
from django.db.models import Model, Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.events import note_new_products, publish_product_changes, watch_products
from catalog.listing import refresh_listing
from catalog.models import Brand, Product, ProductImage, Variant
from catalog.price_history import start_histories
from catalog.sale_edits import FROM_THE_DROP
from catalog.signals import tell_waiting_rooms
from core.currency import fix_currency
from core.db import check_foreign_keys_now
from core.errors import Busy
from core.languages import in_default_language
from core.safe_html import with_copies
from inventory import services as inventory
from inventory.models import Stock
from orders.limits.one_per_person import record_earlier_orders
from spreadsheets.catalog.planning import Plan
from spreadsheets.catalog.sale_prices import save_sale_prices
from spreadsheets.tables import Progress

CHANGED_MEANWHILE = gettext_lazy(
    "The catalogue changed during the import, so nothing was written. Try again."
)
_BATCH = 1000


def save_plan(plan: Plan, *, actor: str, progress: Progress) -> None:
    with in_default_language():
        note = {"cause": f"import:{uuid4().hex}", "actor": actor, "reason": _("Product import")}
    fix_currency()
    watch_products(plan.changes.product_ids)  # Before they get their new variants and photos.
    _create_brands(plan.new_brands)
    _create_stock(plan, note)
    _create(plan, progress)
    note_new_products([product.pk for product in plan.new_products])
    if len(plan.new_variants) >= _BATCH:
        _renew_query_plans()
    # No row that others use has been locked so far, so the slow part holds nobody up.
    check_foreign_keys_now()
    _update(plan)
    save_sale_prices(plan.sale_prices)
    publish_product_changes()
    inventory.set_available(plan.stock.targets, **note)


def _renew_query_plans() -> None:
    """The order path keeps its plans, and those made for a small catalogue scan all of it."""
    tables = ", ".join(model._meta.db_table for model in (Product, Variant, Stock))
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")


def _create_brands(brands: dict[str, Brand]) -> None:
    Brand.objects.bulk_create([Brand(name=name) for name in sorted(brands)], ignore_conflicts=True)
    for name, pk in Brand.objects.filter(name__in=brands).values_list("name", "pk"):
        brands[name].pk = pk


def _create_stock(plan: Plan, note: dict[str, str]) -> None:
    for start in range(0, len(plan.stock.new), _BATCH):
        pools = plan.stock.new[start : start + _BATCH]
        totals = [quantity for quantity, _variants in pools]
        rows = inventory.create_stock(totals, **note)
        for (_quantity, variants), stock in zip(pools, rows, strict=True):
            for variant in variants:
                variant.stock_id = stock.pk


def _create(plan: Plan, progress: Progress) -> None:
    start_histories(plan.new_variants)
    kinds: list[list[Any]] = [plan.new_products, plan.new_variants, plan.new_images]
    done, total = 0, sum(map(len, kinds)) + len(plan.new_products)
    for records in kinds:
        for start in range(0, len(records), _BATCH):
            done += len(type(records[0]).objects.bulk_create(records[start : start + _BATCH]))
            progress(_("Writing"), done, total)
    for start in range(0, len(plan.new_products), _BATCH):
        ids = [product.pk for product in plan.new_products[start : start + _BATCH]]
        refresh_listing(ids)
        done += len(ids)
        progress(_("Writing"), done, total)


def _update(plan: Plan) -> None:
    changes = plan.changes
    _lock(Product, changes.product_ids)
    _require_outside_drops(plan)
    _lock(Variant, {record.pk for record in changes.edited if isinstance(record, Variant)})
    alike: defaultdict[tuple[Any, frozenset[str]], list[Model]] = defaultdict(list)
    for record, names in changes.edited.items():
        alike[type(record), frozenset(names)].append(record)
    for (model, columns), records in alike.items():
        # An upsert of rows known to exist: `bulk_update` builds a CASE, and is ten times slower.
        model.objects.bulk_create(
            records,
            _BATCH,
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=with_copies(model, columns),
        )
        if model is Variant and columns & {"sku", "stock_id"}:
            Variant.objects.filter(pk__in=[each.pk for each in records]).update(relinked_at=Now())
    ProductImage.objects.filter(pk__in=plan.old_image_ids).delete()
    refresh_listing(changes.product_ids)
    edits = [(each, names) for each, names in changes.edited.items() if isinstance(each, Product)]
    tell_waiting_rooms(edits)
    for product, names in edits:
        # A bulk write sends no `post_save`, which does this for any other edit.
        if product.limit_by and "limit_by" in names:
            transaction.on_commit(partial(record_earlier_orders, product.pk))


def _require_outside_drops(plan: Plan) -> None:
    """A product may have joined a drop since the plan gave it times of its own."""
    edited = plan.changes.edited.items()
    ids = [each.pk for each, names in edited if not names.isdisjoint(FROM_THE_DROP)]
    running = Q(drop__ends_at=None) | Q(drop__ends_at__gt=timezone.now())
    if ids and Product.objects.filter(running, pk__in=ids, drop__isnull=False).exists():
        raise Busy(str(CHANGED_MEANWHILE))


def _lock(model: type[Product | Variant], ids: set[int]) -> None:
    """In key order, and `no_key`, so that orders can still point their lines at these rows."""
    rows = model.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True)
    if len(rows.values_list("pk")) != len(ids):
        raise Busy(str(CHANGED_MEANWHILE))
