"""Waiting in a queue. A drop has one, at an address of its own."""

import math
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.errors import AccountRequired
from accounts.models import User
from catalog.models import Drop, Product
from catalog.selectors import all_products, one_drop, one_of
from core.errors import NotFound
from storefront.forms import named_sizes, with_choice
from storefront.pages import page_before, shared_page
from storefront.queue_cookies import forget_stamp, keep_ticket, mark_turn, own_ticket, stamp_in
from storefront.queue_status import PART_GROUPS, WITHDRAWN, may_go_in, true_parts
from storefront.shoppers import ask_for_account, shopper_of
from storefront.shown import Shown, ShownDrop
from storefront.viewer import Viewer, read_viewer
from storefront.views.joining import find_sale, join_after_signing_in
from waiting_room import services as waiting_room
from waiting_room.standings import Standing, State
from waiting_room.tickets import Ticket


@shared_page
def queue(request: HttpRequest, **ids: int) -> HttpResponse:
    return (_shared_queue if "shared" in request.GET else _own_queue)(request, **ids)


def _shared_queue(request: HttpRequest, **ids: int) -> HttpResponse:
    """Where the Join button leads a browser with scripts. A poll brings all that is personal."""
    sale = find_sale(**ids)
    if sale is None or sale.queue_url != request.path:
        return redirect(request.path)
    context = {
        "shown": sale,
        "product": sale.lead,
        "awaits_poll": True,
        "has_account": True,
        "ticket": "TICKET",  # queue.js puts the visitor's in its place.
        "part_groups": PART_GROUPS,
        "parts": ("finding",),
        "opens_at": "",
        "chosen": "",
    }
    response = render(request, "storefront/queue.html", context)
    if b"data-awaits-poll" in response.content:
        return response
    # A theme's page needs their standing. The size is still in the address that they came from.
    came_from = QueryDict(urlsplit(page_before(request)).query)
    return redirect(with_choice(request.path, came_from))


def _own_queue(request: HttpRequest, product_id: int = 0, drop_id: int = 0) -> HttpResponse:
    sale = find_sale(product_id, drop_id)
    if product_id and isinstance(sale, ShownDrop):
        return redirect(with_choice(sale.queue_url, request.GET))
    viewer = read_viewer(request, sale.lead) if sale else None
    if (customer := shopper_of(request)) is None:
        return redirect_to_login(request.get_full_path())
    if sale is None:
        withdrawn = _withdrawn_sale(product_id, drop_id)
        return _page_or_way_in(request, customer, withdrawn, None, is_public=False)
    if not stamp_in(request, sale):
        return _page_or_way_in(request, customer, sale, viewer)
    try:
        join_after_signing_in(request, customer, sale)
    except AccountRequired as refusal:
        return ask_for_account(request, refusal, then=request.get_full_path())
    response = _page_or_way_in(request, customer, sale, viewer)
    forget_stamp(response, sale)
    return response


def _page_or_way_in(
    request: HttpRequest,
    customer: User,
    sale: Shown | ShownDrop,
    viewer: Viewer | None,
    *,
    is_public: bool = True,
) -> HttpResponse:
    ticket = own_ticket(request, customer, sale)
    if not (is_public and (standing := _standing(customer, sale, ticket))):
        if ticket is None:
            raise NotFound
        return _queue_page(request, sale, viewer, ticket, None)
    if may_go_in(standing) or (standing["state"] == State.NONE and ticket is None):
        return _go_in(request, sale, standing)
    ticket = standing["ticket"] or ticket or Ticket(customer.pk, sale.sale_id)
    return _queue_page(request, sale, viewer, ticket, standing)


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
        mark_turn(way_in)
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
        "has_account": request.user.is_authenticated,
        "standing": standing,
        "ticket": ticket.signed(),
        "part_groups": PART_GROUPS,
        "parts": tuple(true_parts(standing) if standing else WITHDRAWN),
        # `timeuntil` rounds down, and is rendered a moment from now.
        "turn_at": wait and timezone.now() + timedelta(minutes=math.ceil(wait / 60), seconds=30),
        "opens_at": (standing and _opening(sale.lead, standing)) or "",
        "chosen": request.GET.get("variant", "")[:20],
    }
    response = render(request, "storefront/queue.html", context)
    if ticket.place:
        keep_ticket(response, sale, ticket)
    return response


def _opening(product: Product, standing: Standing) -> datetime | None:
    """An invited customer waits for early access instead, while there is any."""
    ticket = standing["ticket"]
    is_early = ticket and ticket.is_invited and not standing["early_access_used_up"]
    return product.early_access_at if is_early else product.sale_starts_at
