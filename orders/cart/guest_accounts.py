"""The end of a guest: what they had goes to an account, or they are forgotten."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.guests import guest_of, idle_guests
from accounts.models import User
from accounts.own_rows import move_own_rows, move_rows_of_orders, without_protected
from accounts.verification import owned_addresses_of
from catalog import demand
from core.db import bounded_transaction
from core.errors import Conflict
from core.own_apps import ask_own_apps, own_apps
from core.phrases import phrase
from core.statements import compiled, given
from coupons.models import Claim
from coupons.services import claim_coupon, hand_over_claim
from orders import events
from orders.cart.lines import write_lines
from orders.locks import lock_carts, lock_customers
from orders.models import CartLine, Order
from orders.models.order import OF_GUESTS, joined_request_id
from orders.order_items import MAX_LINES

_PRUNED_AT_ONCE = 500


def take_over_cart(*, account: User, guest: User) -> None:
    """Add the guest's lines and unused coupons to the account's. The guest's quantity is newer."""
    with bounded_transaction():
        carts = lock_carts([account.pk, guest.pk])
        room = MAX_LINES - len(carts[account.pk])
        write_lines(account, list(carts[guest.pk].values())[:room])
        CartLine.objects.filter(pk__in=carts[guest.pk]).delete()
    for code in guest.claims.filter(orders=None).values_list("coupon__code", flat=True):
        with suppress(Conflict):  # The account has it already, or it has ended.
            claim_coupon(customer_id=account.pk, code=code)
    demand.note_same_person(guest.pk, customer_id=account.pk)


def join_guest_orders(*, account: User, unpaid_too: bool = False) -> int:
    """Give the account the guests' orders that bear its address, if it is known to own it.

    Anyone can type an address, so an unpaid order, which would count against the account's cap,
    waits until it is paid or over. The moment of verifying is the exception: nobody can foresee it.
    """
    by_guest = defaultdict(list)
    for guest_id, order_id, status in _orders_to_join(accounts=[account.pk]):
        if unpaid_too or status != Order.Status.PENDING:
            by_guest[guest_id].append(order_id)
    return sum(_join(account, guest_id, order_ids) for guest_id, order_ids in by_guest.items())


def _guest_orders_of(account_ids: Collection[int]) -> QuerySet[Order]:
    addresses = owned_addresses_of(account_ids).values("email")
    return Order.objects.filter(OF_GUESTS, email__in=addresses)


@compiled
def _orders_to_join() -> QuerySet[Order, Any]:
    return _guest_orders_of(given("accounts")).values_list("customer", "pk", "status")


def _join(account: User, guest_id: int, order_ids: Collection[int]) -> int:
    with bounded_transaction():
        lock_customers([account.pk, guest_id])
        theirs = _guest_orders_of([account.pk]).filter(pk__in=order_ids).order_by("pk")
        orders = list(theirs.select_for_update(no_key=True, of=["self"]))
        for order in orders:
            request_id = joined_request_id(guest_id, order.request_id)
            while account.orders.filter(request_id=request_id).exists():
                request_id = joined_request_id(guest_id, request_id)
            order.save_changes(customer=account, request_id=request_id)
            text = phrase("Joined the account that verified %(email)s.", email=order.email)
            events.record(order, text, actor=events.SYSTEM)
        used = Claim.objects.filter(pk__in={order.coupon_claim_id for order in orders})
        for claim in used.filter(customer=guest_id).exclude(orders__customer=guest_id):
            hand_over_claim(claim, to=account)
        if orders and own_apps():
            _hand_over_own_rows(orders, guest_id=guest_id, account_id=account.pk)
    if orders:
        demand.note_same_person(guest_id, customer_id=account.pk)
    return len(orders)


def _hand_over_own_rows(orders: list[Order], **people: int) -> None:
    if Order.objects.filter(customer=people["guest_id"]).exists():
        # A guest who also ordered under another address may be two people.
        move_rows_of_orders([order.pk for order in orders], **people)
    else:
        ask_own_apps("merge_guest", **people)
        move_own_rows(**people)


def prune_guests() -> None:
    """Delete idle guests, with their carts. One who has an order or a protected row stays."""
    has_order = Exists(Order.objects.filter(customer=OuterRef("pk")))
    idle = without_protected(idle_guests().exclude(has_order))
    while guest_ids := list(idle.values_list("pk", flat=True)[:_PRUNED_AT_ONCE]):
        with bounded_transaction():
            lock_carts(guest_ids)
            lock_customers(guest_ids)
            idle.filter(pk__in=guest_ids).delete()  # Asked again, now that none of them can order.


# Both receivers work after the commit, because their caller may hold the account's lock, which
# comes later in the lock order. A failure is logged and stops no sign-in; the next makes up for it.
@receiver(user_logged_in)
def bring_guest_along(request: HttpRequest, user: User, **kwargs: Any) -> None:
    def bring() -> None:
        if guest := guest_of(request):
            take_over_cart(account=user, guest=guest)
        join_guest_orders(account=user)

    transaction.on_commit(bring, robust=True)


@receiver(email_confirmed)
def join_orders_of_address(email_address: EmailAddress, **kwargs: Any) -> None:
    transaction.on_commit(
        lambda: join_guest_orders(account=email_address.user, unpaid_too=True), robust=True
    )
