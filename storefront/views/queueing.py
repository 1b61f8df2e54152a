import math
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from accounts.models import User
from catalog.buyers import require_may_buy
from catalog.sale_rules import SaleState
from catalog.selectors import all_products, one_of
from core.errors import NotFound
from core.proof_of_work import require_proof
from core.shared_pages import TURN_COOKIE
from storefront.pages import page
from storefront.queue_status import PART_GROUPS, WITHDRAWN, may_go_in, true_parts
from storefront.shoppers import new_guest, shopper_action, shopper_of
from storefront.shown import Shown, find_published, get_published
from storefront.viewer import Viewer, read_viewer
from waiting_room import services as waiting_room
from waiting_room.services import require_proof_to_join
from waiting_room.standings import Standing, State
from waiting_room.tickets import Ticket, read_ticket

# The ticket is in a cookie as well as in the page, so that a reload can restore a lost place.
_COOKIE = "queue_ticket"


@csrf_exempt  # `_join` checks.
def join(request: HttpRequest, product_id: int) -> HttpResponse:
    if shown := find_published(pk=product_id):
        read_viewer(request, shown.product)  # It reads the session and its user in one query.
    return _join(request, product_id=product_id)


@shopper_action
def _join(request: HttpRequest, customer: User | None, product_id: int) -> HttpResponse:
    require_may_buy(customer or User(email=None), get_published(pk=product_id).product)
    if customer:
        ticket = _own_ticket(request, customer, product_id)
        require_proof_to_join(
            request, customer_id=customer.pk, product_id=product_id, ticket=ticket
        )
    else:
        require_proof(request, "join")  # First, so that a refused visitor leaves no guest behind.
        customer, ticket = new_guest(request), None
    waiting_room.join(customer_id=customer.pk, product_id=product_id, ticket=ticket)
    return redirect(reverse("storefront:queue", args=[product_id], query=_choice(request.POST)))


@page
def queue(request: HttpRequest, product_id: int) -> HttpResponse:
    shown = find_published(pk=product_id)
    viewer = read_viewer(request, shown.product) if shown else None
    if (customer := shopper_of(request)) is None:
        return redirect_to_login(request.get_full_path())
    ticket = _own_ticket(request, customer, product_id)
    try:
        standing = waiting_room.poll(customer_id=customer.pk, product_id=product_id, ticket=ticket)
    except NotFound:
        if ticket is None:
            raise
        standing = None
    shown = shown or Shown(one_of(all_products(), pk=product_id))
    if standing and (may_go_in(standing) or (standing["state"] == State.NONE and ticket is None)):
        return _go_in(request, shown, standing)
    ticket = (
        (standing and standing["ticket"]) or ticket or Ticket(customer.pk, shown.product.sale_id)
    )
    return _queue_page(request, shown, viewer, ticket, standing)


def _go_in(request: HttpRequest, shown: Shown, standing: Standing) -> HttpResponse:
    product, choice = shown.product, _choice(request.GET)
    if standing["admitted_until"] and shown.has_early_access and shown.state == SaleState.UPCOMING:
        way_in = redirect(reverse("storefront:early-access", args=[product.pk], query=choice))
    else:
        way_in = redirect(reverse("storefront:product", args=[product.handle], query=choice))
    if standing["admitted_until"]:
        way_in.set_cookie(
            TURN_COOKIE,
            "1",
            max_age=settings.SHOP_ADMISSION_SECONDS,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return way_in


def _queue_page(
    request: HttpRequest,
    shown: Shown,
    viewer: Viewer | None,
    ticket: Ticket,
    standing: Standing | None,
) -> HttpResponse:
    """With no standing, the product has been withdrawn."""
    product = shown.product
    wait = standing and standing["wait_seconds"]
    context = {
        **(vars(viewer) if viewer else {}),
        "shown": shown,
        "product": product,
        "standing": standing,
        "ticket": (signed := ticket.signed()),
        "part_groups": PART_GROUPS,
        "parts": tuple(true_parts(standing) if standing else WITHDRAWN),
        # `timeuntil` rounds down, and is rendered a moment from now.
        "turn_at": wait and timezone.now() + timedelta(minutes=math.ceil(wait / 60), seconds=30),
        "early_at": _early_start(shown, standing),
        "chosen": _choice(request.GET).get("variant", ""),
    }
    response = render(request, "storefront/queue.html", context)
    if ticket.place:
        response.set_cookie(
            _COOKIE,
            signed,
            max_age=timedelta(days=1),
            path=reverse("storefront:queue", args=[product.pk]),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _early_start(shown: Shown, standing: Standing | None) -> datetime | None:
    """What an invited customer is waiting for, instead of the opening."""
    ticket = standing and standing["ticket"]
    return shown.early_access_at if ticket and ticket.is_invited else None


def _own_ticket(request: HttpRequest, customer: User, product_id: int) -> Ticket | None:
    ticket = read_ticket(request.COOKIES.get(_COOKIE, ""))
    return ticket if ticket and ticket.is_for(customer.pk, product_id) else None


def _choice(given: QueryDict) -> dict[str, str]:
    """A size picked before queueing is carried along, so it is still picked at one's turn."""
    variant = given.get("variant")
    return {"variant": variant[:20]} if variant else {}
