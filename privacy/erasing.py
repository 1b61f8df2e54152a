"""Erasing a person. The account goes, and the orders stay as figures that name nobody.

Invoices and credit notes stay whole, because tax law requires it.
"""

from collections.abc import Collection, Iterable
from functools import partial

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.own_rows import erase_rows_of_orders
from audience.erased import remember_erased
from core.db import bounded_transaction
from core.errors import Forbidden
from core.outbox import publish
from core.own_apps import ask_own_apps
from core.phrases import phrase
from drops.models import Entry, Place, Stage
from drops.services.locks import share_raffle
from drops.services.waitlists import withdraw_places
from inventory.locks import lock_stock
from invoices.issuing import issue_papers_of
from invoices.selectors import has_papers
from orders import events
from orders.changes.cancel_order import cancel_order_as_staff
from orders.locks import lock_carts, lock_customers
from orders.models import Order, OrderLine
from privacy import journal, scrubbing
from privacy.contacts import erase_contacts
from privacy.emails import tell_of_erasure
from privacy.journal import mark_of_email, mark_of_row
from privacy.models import Erasure
from privacy.open_business import OpenBusiness, open_business
from privacy.subjects import Subject
from reports.personal_data import forget_people
from reports.recording import write_down


def erase_own_account(customer: User) -> Erasure | None:
    subject = Subject.of_accounts([customer])
    _require_no_staff(subject)
    return erase(subject, actor=events.CUSTOMER)


def erase_by_email(*, email: str, actor: str) -> Erasure | None:
    subject = Subject.of_email(email)
    _require_no_staff(subject)
    return erase(subject, actor=actor)


def erase_accounts(accounts: Iterable[User], *, actor: str) -> None:
    """How the admin deletes users. It has checked who may delete staff."""
    erase(Subject.of_accounts(accounts), actor=actor)


def erase(subject: Subject, *, actor: str) -> Erasure | None:
    """All or nothing. None if the shop holds nothing about them, as after a first call."""
    write_down()  # Or their last steps would be missing from the reports' counts.
    with bounded_transaction(seconds=60):
        customer_ids, orders = _lock_customers_and_orders(subject)
        if not subject.has_data():
            remember_erased(subject.emails)  # They may be in a file that has yet to be imported.
            return None
        if reasons := open_business([order.pk for order in orders]):
            raise OpenBusiness(reasons)
        erasure = Erasure(actor=actor)
        recipients = _carry_out(erasure, subject, customer_ids, orders)
        # If the disk is full, the next restore finds the erasure in the database.
        transaction.on_commit(
            lambda: journal.append({erasure.created_at: erasure.marks}), robust=True
        )
        keeps_invoices = has_papers(erasure.order_ids)
        transaction.on_commit(partial(tell_of_erasure, recipients, keeps_invoices=keeps_invoices))
    return erasure


def erase_again(subject: Subject, erasure: Erasure) -> None:
    """After a restore. They have been told, and business that looks open has ended in fact."""
    with bounded_transaction(seconds=60):
        _carry_out(erasure, subject, *_lock_customers_and_orders(subject))


def _carry_out(
    erasure: Erasure, subject: Subject, customer_ids: set[int], orders: list[Order]
) -> set[str]:
    """Returns the addresses that they had."""
    erasure.order_ids = [order.pk for order in orders]
    leaving = _leaving(subject, customer_ids, erasure.order_ids)
    entries, places = _lock_candidacies(subject, leaving)
    erasure.customer_ids = [user.pk for user in leaving]
    erasure.marks = erasure.marks or [
        *(mark_of_row("user", user.pk, user.date_joined) for user in leaving),
        *(mark_of_row("order", order.pk, order.created_at) for order in orders),
        *map(mark_of_email, subject.emails),
    ]
    erasure.save()
    emails = {*subject.emails, *(user.email for user in leaving if user.email)}
    ordered_as = {order.email for order in orders} - {""}

    issue_papers_of(erasure.order_ids)
    erasing.send(Erasure, order_ids=erasure.order_ids)
    theirs = {"customer_ids": erasure.customer_ids, "order_ids": erasure.order_ids}
    ask_own_apps("erase_personal_data", **theirs)
    for guest_id in sorted(customer_ids.difference(erasure.customer_ids)):
        erase_rows_of_orders(erasure.order_ids, guest_id=guest_id)
    forget_people(erasure.customer_ids)
    scrubbing.scrub_orders(orders)
    scrubbing.scrub_candidacies(entries, places)
    scrubbing.scrub_invitations(subject)
    contact_ids = erase_contacts(subject.emails, used={*emails, *ordered_as})
    holds = [order.pk for order in orders if order.status == Order.Status.PENDING]
    _announce(erasure, orders, contact_ids)
    scrubbing.delete_users(leaving, emails=emails)
    # Staff may have erased themselves, and then have a new name.
    erasure.refresh_from_db()
    _free_stock(holds, places, actor=erasure.actor)
    return emails


def _require_no_staff(subject: Subject) -> None:
    if subject.accounts().exclude(is_staff=False, is_superuser=False).exists():
        raise Forbidden(_("A staff account can only be deleted by a superuser, in the admin."))


def _lock_customers_and_orders(subject: Subject) -> tuple[set[int], list[Order]]:
    """From here on they can neither order nor pay. A new guest's order comes after the erasure."""
    customer_ids = subject.customer_ids()
    lock_carts(customer_ids)
    lock_customers(customer_ids)
    list(subject.orders().select_for_update(no_key=True).values_list("pk"))
    # Read again, because whoever held an order may have made a replacement for it.
    orders = subject.orders().select_for_update(no_key=True)
    return customer_ids, [each for each in orders if each.customer_id in {None, *customer_ids}]


def _leaving(subject: Subject, customer_ids: set[int], order_ids: Collection[int]) -> list[User]:
    """A guest who also ordered under another address stays for those orders."""
    others = Order.objects.filter(customer__in=customer_ids).exclude(pk__in=order_ids)
    staying = set(others.values_list("customer", flat=True)) - set(subject.account_ids)
    return list(User.objects.filter(pk__in=customer_ids - staying).order_by("pk"))


def _lock_candidacies(subject: Subject, users: list[User]) -> tuple[list[Entry], list[Place]]:
    def lock() -> tuple[list[Entry], list[Place]]:
        for raffle_id in sorted(set(subject.entries().values_list("raffle", flat=True))):
            share_raffle(raffle_id)
        entries, places = subject.entries(), subject.places()
        return (
            list(entries.select_for_update(no_key=True)),
            list(places.select_for_update(no_key=True)),
        )

    lock()
    # Entering and liking take no lock on the customer, but this one stops their foreign keys. It
    # comes so late because whoever held one of the rows above may have had such a key to check.
    list(User.objects.filter(pk__in=[user.pk for user in users]).order_by("pk").select_for_update())
    return lock()


def _announce(erasure: Erasure, orders: list[Order], contact_ids: list[int]) -> None:
    text = phrase("Erased the customer's personal data.")
    for order in orders:
        events.record_update(order, text, actor=erasure.actor, change="erased")
    facts = {"customers": erasure.customer_ids, "orders": erasure.order_ids}
    publish("customer.erased", {"erasure": erasure.pk, **facts, "subscribers": contact_ids})


def _free_stock(hold_ids: list[int], places: list[Place], *, actor: str) -> None:
    waiting = [place for place in places if place.stage == Stage.WAITING]
    held = OrderLine.objects.filter(order__in=hold_ids).values_list("stock", flat=True)
    lock_stock({*filter(None, held), *(place.stock_id for place in waiting)})
    withdraw_places(Place.objects.filter(pk__in=[place.pk for place in waiting]))
    for order_id in hold_ids:
        cancel_order_as_staff(order_id=order_id, actor=actor)


# For the apps above this one. It is sent inside the erasure's transaction, with its `order_ids`,
# while those orders still have their tracking numbers.
erasing = Signal()
