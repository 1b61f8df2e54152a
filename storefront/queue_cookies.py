"""What a browser keeps for a queue. Its ticket and stamp go to that queue's addresses alone."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from core.shared_pages import TURN_COOKIE
from storefront.shown import Shown, ShownDrop
from waiting_room.stamps import LIFETIME_SECONDS, Stamp, read_stamp
from waiting_room.tickets import Ticket, read_ticket

# It lets a reload restore a lost place, and `queue.js` reads it on the page that everyone shares.
TICKET = "queue_ticket"
STAMP = "queue_stamp"


def own_ticket(request: HttpRequest, customer: User, sale: Shown | ShownDrop) -> Ticket | None:
    ticket = read_ticket(request.COOKIES.get(TICKET, ""))
    is_own = ticket and (ticket.customer_id, ticket.room) == (customer.pk, sale.sale_id)
    return ticket if is_own else None


def keep_ticket(response: HttpResponse, sale: Shown | ShownDrop, ticket: Ticket) -> None:
    response.set_cookie(
        TICKET,
        ticket.signed(),
        max_age=timedelta(days=1),
        path=sale.queue_url,
        secure=settings.SESSION_COOKIE_SECURE,
        samesite="Lax",
    )


def mark_turn(response: HttpResponse) -> None:
    response.set_cookie(
        TURN_COOKIE,
        "1",
        max_age=settings.SHOP_ADMISSION_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def stamp_in(request: HttpRequest, sale: Shown | ShownDrop) -> Stamp | None:
    signed = request.COOKIES.get(STAMP)
    return read_stamp(signed, sale.sale_id) if signed else None


def keep_stamp(response: HttpResponse, sale: Shown | ShownDrop, stamp: Stamp) -> None:
    response.set_cookie(
        STAMP,
        stamp.signed(),
        max_age=LIFETIME_SECONDS,
        path=sale.queue_url,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def forget_stamp(response: HttpResponse, sale: Shown | ShownDrop) -> None:
    response.delete_cookie(STAMP, path=sale.queue_url, samesite="Lax")
