"""A product's page, and the address from which an open page follows the sale."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.guests import shopper_id
from catalog.sale_rules import SaleState
from catalog.supply import Supply
from core.errors import NotFound
from core.validation import searchable
from storefront.fragments import may_reuse_fragments
from storefront.pages import shared_page
from storefront.sharing import is_shared
from storefront.shown import Shown, get_published
from storefront.turns import NO_TURN, turn_of
from storefront.viewer import read_viewer
from waiting_room.services import poll

# Each is a template in storefront/parts/, and an element of the page with that `data-live`.
_LIVE_PARTS = ["price", "status", "sale_notice", "options", "buy_buttons", "ways_in"]
# While nothing changes, a page asks less and less often, down to once in this many seconds.
_LONGEST_WAIT_IN_A_DROP, _LONGEST_WAIT = 3, 15


@shared_page
def product_detail(request: HttpRequest, handle: str) -> HttpResponse:
    shown = get_published(handle=searchable(handle))
    viewer = read_viewer(request, shown.product)
    context = _sale_context(request, shown)
    context |= vars(viewer) if viewer else {"like_count": shown.product.like_count}
    # A visitor with nothing of their own in the live parts follows the copy that everyone shares.
    context["follows_shared_copy"] = (
        not is_shared(request)
        and context["turn"] == NO_TURN
        and settings.LANGUAGE_COOKIE_NAME not in request.COOKIES
        and may_reuse_fragments()
    )
    return render(request, "storefront/product_detail.html", context)


@shared_page
def live_product(request: HttpRequest, product_id: str) -> HttpResponse:
    """The parts of the page that change during a sale, as they are now."""
    now = timezone.now()
    try:
        shown = get_published(pk=int(product_id))
        context = _sale_context(request, shown)
    except NotFound:
        parts = dict.fromkeys(_LIVE_PARTS, "") | {"sale_notice": _render("withdrawn", request, {})}
        return JsonResponse({"now": now, "longest_wait": _LONGEST_WAIT, "parts": parts})
    parts = {name: _render(name, request, context) for name in _LIVE_PARTS}
    return JsonResponse({"now": now, "longest_wait": _longest_wait(shown), "parts": parts})


def _sale_context(request: HttpRequest, shown: Shown) -> dict[str, Any]:
    product, standing, turn = shown.product, None, NO_TURN
    if product.admit_per_minute and not is_shared(request) and (customer_id := shopper_id(request)):
        standing = poll(customer_id=customer_id, product_id=product.pk)
        turn = turn_of(customer_id, product, standing)
    chosen = request.GET.get("variant", "")[:20]
    return {
        "shown": shown,
        "product": product,
        "standing": standing,
        "turn": turn,
        "chosen": chosen,
        "must_queue": bool(product.admit_per_minute) and not (standing and standing["admitted"]),
        # Everything that the live parts depend on.
        "sale_key": (shown.version, shown.state, turn, chosen),
    }


def _render(part: str, request: HttpRequest, context: dict[str, Any]) -> str:
    return render_to_string(f"storefront/parts/{part}.html", context, request)


def _longest_wait(shown: Shown) -> int:
    is_drop = shown.product.sale_starts_at or shown.product.admit_per_minute
    is_held_up = shown.state == SaleState.PAUSED or shown.supply == Supply.ALL_HELD
    is_lively = (is_drop or is_held_up) and shown.state != SaleState.ENDED
    return _LONGEST_WAIT_IN_A_DROP if is_lively else _LONGEST_WAIT
