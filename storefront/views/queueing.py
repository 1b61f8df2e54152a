"""Joining a queue and waiting in it. A drop has one, at an address of its own."""

import math
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from accounts.errors import AccountRequired
from accounts.models import User
from catalog import demand
from catalog.buyers import require_may_buy
from catalog.models import Drop, Product
from catalog.selectors import all_products, one_drop, one_of
from core.errors import NotFound
from core.proof_of_work import require_proof
from core.shared_pages import TURN_COOKIE
from storefront.forms import named_sizes, with_choice
from storefront.pages import page
from storefront.queue_status import PART_GROUPS, WITHDRAWN, may_go_in, true_parts
from storefront.shoppers import new_guest, shopper_action, shopper_of
from storefront.shown import Shown, ShownDrop, find_drop, find_published
from storefront.viewer import Viewer, read_viewer
from waiting_room import services as waiting_room
from waiting_room.services import require_proof_to_join
from waiting_room.standings import Standing, State
from waiting_room.tickets import Ticket, read_ticket

# The ticket is in a cookie as well as in the page, so that a reload can restore a lost place.
_COOKIE = "queue_ticket"


@csrf_exempt  # `_join` checks.
def join(request: HttpRequest, product_id: int = 0, drop_id: int = 0) -> HttpResponse:
    if sale := _find_sale(product_id, drop_id):
        read_viewer(request, sale.lead)  # The session and its user in one query.
    return _join(request, sale=sale)


@shopper_action
def _join(
    request: HttpRequest, customer: User | None, sale: Shown | ShownDrop | None
) -> HttpResponse:
    """Joining again keeps the place, so the queue page's form for sizes comes here too."""
    if sale is None:
        raise NotFound(_("There is no such product."))
    _require_may_buy_any(customer or User(email=None), sale)
    product = sale.lead
    if customer:
        ticket = _own_ticket(request, customer, sale)
        require_proof_to_join(
            request, customer_id=customer.pk, product_id=product.pk, ticket=ticket
        )
    else:
        require_proof(request, "join")  # First, so that a refused visitor leaves no guest behind.
        customer, ticket = new_guest(request), None
    waiting_room.join(customer_id=customer.pk, product_id=product.pk, ticket=ticket)
    if sizes := named_sizes(request.POST):
        demand.note_sizes(customer.pk, sizes, product_id=product.pk, drop_id=product.drop_id)
        if "name_sizes" in request.POST:
            messages.success(request, _("Thank you. We have noted what you are after."))
    return redirect(with_choice(sale.queue_url, request.POST))


def _require_may_buy_any(customer: User, sale: Shown | ShownDrop) -> None:
    """A drop's products may ask for different things, and a place is of use for any of them."""
    *others, last = {each.product.buyers: each.product for each in sale.members}.values()
    for product in others:
        with suppress(AccountRequired):
            return require_may_buy(customer, product)
    return require_may_buy(customer, last)


@page
def queue(request: HttpRequest, product_id: int = 0, drop_id: int = 0) -> HttpResponse:
    sale = _find_sale(product_id, drop_id)
    if product_id and isinstance(sale, ShownDrop):
        return redirect(with_choice(sale.queue_url, request.GET))
    viewer = read_viewer(request, sale.lead) if sale else None
    if (customer := shopper_of(request)) is None:
        return redirect_to_login(request.get_full_path())
    is_public, sale = bool(sale), sale or _withdrawn_sale(product_id, drop_id)
    ticket = _own_ticket(request, customer, sale)
    if not (is_public and (standing := _standing(customer, sale, ticket))):
        if ticket is None:
            raise NotFound
        return _queue_page(request, sale, viewer, ticket, None)
    if may_go_in(standing) or (standing["state"] == State.NONE and ticket is None):
        return _go_in(request, sale, standing)
    ticket = standing["ticket"] or ticket or Ticket(customer.pk, sale.sale_id)
    return _queue_page(request, sale, viewer, ticket, standing)


def _find_sale(product_id: int, drop_id: int) -> Shown | ShownDrop | None:
    if drop_id:
        drop = find_drop(pk=drop_id)
        return drop if drop and drop.members else None
    shown = find_published(pk=product_id)
    return shown and shown.sale


def _withdrawn_sale(product_id: int, drop_id: int) -> Shown | ShownDrop:
    if drop_id:
        return ShownDrop(one_drop(Drop.objects.all(), pk=drop_id), [])
    return Shown(one_of(all_products(), pk=product_id))


def _standing(customer: User, sale: Shown | ShownDrop, ticket: Ticket | None) -> Standing | None:
    product_id = sale.lead.pk
    try:
        return waiting_room.poll(customer_id=customer.pk, product_id=product_id, ticket=ticket)
    except NotFound:
        return None


def _go_in(request: HttpRequest, sale: Shown | ShownDrop, standing: Standing) -> HttpResponse:
    """A turn in a drop leads to its products, from all of which a cart can be filled."""
    address = with_choice(sale.url, request.GET)
    if standing["admitted_until"] and isinstance(sale, ShownDrop):
        sizes = named_sizes(request.GET)
        address += f"#size-{sizes[0]}" if sizes else "#products"
    way_in = redirect(address)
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
    sale: Shown | ShownDrop,
    viewer: Viewer | None,
    ticket: Ticket,
    standing: Standing | None,
) -> HttpResponse:
    """With no standing, the sale has been withdrawn."""
    wait = standing and standing["wait_seconds"]
    context = {
        **(vars(viewer) if viewer else {}),
        "shown": sale,
        "product": sale.lead if sale.members else None,
        "standing": standing,
        "ticket": (signed := ticket.signed()),
        "part_groups": PART_GROUPS,
        "parts": tuple(true_parts(standing) if standing else WITHDRAWN),
        # `timeuntil` rounds down, and is rendered a moment from now.
        "turn_at": wait and timezone.now() + timedelta(minutes=math.ceil(wait / 60), seconds=30),
        "opens_at": (standing and _opening(sale.lead, standing)) or "",
        "chosen": request.GET.get("variant", "")[:20],
    }
    response = render(request, "storefront/queue.html", context)
    if ticket.place:
        response.set_cookie(
            _COOKIE,
            signed,
            max_age=timedelta(days=1),
            path=sale.queue_url,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _opening(product: Product, standing: Standing) -> datetime | None:
    """An invited customer waits for early access instead, while there is any."""
    ticket = standing["ticket"]
    is_early = ticket and ticket.is_invited and not standing["early_access_used_up"]
    return product.early_access_at if is_early else product.sale_starts_at


def _own_ticket(request: HttpRequest, customer: User, sale: Shown | ShownDrop) -> Ticket | None:
    ticket = read_ticket(request.COOKIES.get(_COOKIE, ""))
    is_own = ticket and (ticket.customer_id, ticket.room) == (customer.pk, sale.sale_id)
    return ticket if is_own else None
