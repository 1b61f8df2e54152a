"""The locks that `orders` takes, in the order that docs/locking.md gives."""

from collections.abc import Collection

from core.compiled import Select, run
from core.db import require_transaction
from orders.models import CartLine, Order, PurchaseLimit
from orders.selectors import by_id_and_owner, one_order

_LOCK_ORDER = Select(lambda: by_id_and_owner().select_for_update(no_key=True))


def lock_cart(customer_id: int) -> list[CartLine]:
    return list(CartLine.objects.filter(customer_id=customer_id).order_by("pk").select_for_update())


def lock_new_orders(customer_id: int) -> None:
    """Advisory, as no row stands for orders that do not exist yet. It has the negative keys."""
    run("SELECT pg_advisory_xact_lock(%s::bigint)", [-customer_id])


def lock_order(order_id: int, *, customer_id: int | None = None) -> Order:
    """Also guards the order's payments, refunds and returns. Check the status only after this."""
    require_transaction()
    return one_order(_LOCK_ORDER, order_id, customer_id)


def lock_order_unless_busy(order_id: int) -> Order | None:
    return (
        Order.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=order_id).first()
    )


def lock_purchase_limits(customer_id: int, product_ids: Collection[int]) -> None:
    """An upsert locks a row whether or not it existed. Sorted, so P,Q and Q,P cannot deadlock."""
    PurchaseLimit.objects.bulk_create(
        [PurchaseLimit(customer_id=customer_id, product_id=pk) for pk in sorted(product_ids)],
        update_conflicts=True,
        unique_fields=["customer", "product"],
        update_fields=["checked_at"],
    )
