"""The locks that `orders` takes, in the order that docs/locking.md gives."""

from collections import defaultdict
from collections.abc import Collection
from enum import IntEnum
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from accounts.token_stamps import OpenAccount, open_accounts
from core.db import advisory_lock, require_transaction
from core.statements import compiled, given
from orders.models import CartLine, Order, Replacement
from orders.order_items import Line
from orders.selectors import get_order, one_order


class KeyKind(IntEnum):
    """What is counted over rows that share no row to lock. Take them in this order."""

    GUEST_EMAIL = 1
    PERSON = 2
    EARLY_ACCESS = 3
    NETWORK = 4


def lock_carts(customer_ids: Collection[int]) -> defaultdict[int, dict[int, Line]]:
    """Each customer's cart, as lines by their ids."""
    carts: defaultdict[int, dict[int, Line]] = defaultdict(dict)
    if customer_ids:
        for pk, customer_id, *line in _locked_cart_lines(customers=customer_ids):
            carts[customer_id][pk] = Line(*line)
    return carts


@compiled
def _locked_cart_lines() -> QuerySet[CartLine, Any]:
    lines = CartLine.objects.filter(customer__in=given("customers")).order_by("pk")
    return lines.select_for_update().values_list("pk", "customer", "variant", "quantity")


def lock_customers(customer_ids: Collection[int]) -> dict[int, OpenAccount]:
    """Guards all that is counted over a customer's orders. Gives those who are open."""
    customers = User.objects.filter(pk__in=customer_ids).order_by("pk")
    return open_accounts(customers.select_for_update(no_key=True))


def lock_customer_of(order_id: int) -> None:
    lock_customers(list(filter(None, [get_order(order_id).customer_id])))


def lock_keys(kind: KeyKind, names: Collection[str]) -> None:
    """Advisory locks, such as one for all the guests who gave the same e-mail address."""
    advisory_lock(*names, kind=kind.value)


def lock_order(order_id: int, *, customer_id: int | None = None) -> Order:
    """Also guards the order's payments, refunds and returns. Check the status only after this."""
    require_transaction()
    return one_order(Order.objects.select_for_update(no_key=True), order_id, customer_id)


def lock_with_paid_order(order_id: int, *, customer_id: int | None = None) -> Order:
    """For a change that may reach a replacement's money, or the other replacements."""
    replacement = Replacement.objects.filter(new_order=order_id).first()
    paid_order = lock_order(replacement.paid_order_id) if replacement else None
    order = lock_order(order_id, customer_id=customer_id)
    order.paid_order = paid_order or order
    return order


def lock_replacements(paid_order: Order) -> list[Order]:
    """All that stand for its units, oldest first. Lock the paid order before them."""
    orders = Order.objects.filter(replaces__paid_order=paid_order).select_related("replaces")
    return list(orders.order_by("pk").select_for_update(no_key=True, of=["self"]))


def lock_free_orders(order_ids: Collection[int]) -> list[Order]:
    """Those that nobody else has locked. As it waits for none, their order does not matter."""
    return _free_orders(ids=order_ids) if order_ids else []


@compiled
def _free_orders() -> QuerySet[Order]:
    orders = Order.objects.select_for_update(no_key=True, skip_locked=True)
    return orders.filter(pk__in=given("ids"))


def lock_order_unless_busy(order_id: int) -> Order | None:
    return next(iter(lock_free_orders([order_id])), None)
