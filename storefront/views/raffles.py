"""A raffle's public page, with the buyer's own entry on it, and the list of their entries."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from catalog.cache import cached_in_process
from catalog.models import Variant
from core.errors import NotFound
from drops import selectors, services
from drops.demand import public_count
from drops.models import Entry, Raffle, Stage
from drops.next_steps import Action, Sale, next_step
from drops.proof_of_work import require_proof_to_enter
from storefront.candidate_forms import form_to_show, limit_refusal, submit
from storefront.pages import action, customer_page, shared_page

# The draw and its offers take a moment, so an entrant's page looks again. It gives up after a
# while, or thousands of open pages would go on reloading while the worker is down.
_DRAW_TAKES_AT_MOST = timedelta(minutes=1)
_LOOK_AGAIN_IN = timedelta(seconds=10)
# A longer list of tickets is fetched only by those who ask, since all entrants come at the draw.
_CHECKED_AT_ONCE = 1000


@shared_page
def raffle_detail(request: HttpRequest, raffle_id: int) -> HttpResponse:
    if request.method == "POST":
        return _enter(request, raffle_id=raffle_id)
    if "tickets" in request.GET:
        return _tickets(_find(raffle_id))
    return _show(request, _find(raffle_id))


def _tickets(raffle: Raffle) -> HttpResponse:
    """The best first, one on each line."""
    if not raffle.drawn_at:
        raise NotFound(_("This raffle has not been drawn."))
    tickets = selectors.drawn_entries(raffle).values_list("ticket", flat=True)
    text = cached_in_process(f"page:tickets:{raffle.pk}", lambda: "\n".join([*tickets, ""]))
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@customer_page
def _enter(request: HttpRequest, customer: User, raffle_id: int) -> HttpResponse:
    raffle = _find(raffle_id)
    # An `update` only asks for another country's fields.
    if "update" in request.POST:
        return _show(request, raffle)

    def enter(**choice: Any) -> str:
        require_proof_to_enter(request, customer, raffle_id)
        services.enter_raffle(customer=customer, raffle_id=raffle_id, **choice)
        return _("Your entry is saved.")

    entry = selectors.entries_of(customer).filter(raffle=raffle).first()
    submit(request, raffle.product, enter, earlier=lambda variant_id: entry)
    return redirect("storefront:raffle", raffle_id)


@action
def withdraw(request: HttpRequest, customer: User, raffle_id: int) -> HttpResponse:
    services.withdraw_entry(customer=customer, raffle_id=raffle_id)
    messages.success(request, _("You are not in this raffle now."))
    return redirect("storefront:raffle", raffle_id)


def _find(raffle_id: int) -> Raffle:
    return selectors.one_raffle(selectors.public_raffles().select_related("product"), raffle_id)


def _show(request: HttpRequest, raffle: Raffle) -> HttpResponse:
    product, customer = raffle.product, request.user
    entries, sizes = public_count(raffle), _sizes_to_win(raffle)
    context: dict[str, Any] = {
        "raffle": raffle,
        "product": product,
        "entries": entries,
        "sizes": sizes,
        "tickets_url": f"{reverse('storefront:raffle', args=[raffle.pk])}?tickets",
        "checks_at_once": entries <= _CHECKED_AT_ONCE,
    }
    if isinstance(customer, User):
        entry = context["entry"] = selectors.entries_of(customer).filter(raffle=raffle).first()
        context["next_look"] = entry and _next_look(raffle, entry)
        is_removed = entry and entry.stage == Stage.REMOVED
        context["refusal"] = sizes and limit_refusal(customer, sizes[0], Entry.origin)
        if sizes and not is_removed and not context["refusal"]:
            chosen: dict[str, Any] = {"variant": request.GET.get("variant")}
            if entry:
                chosen = {**(entry.address or {}), "variant": entry.variant_id}
            context["form"] = form_to_show(request, customer, product, sizes, chosen)
    return render(request, "storefront/raffle.html", context)


def _sizes_to_win(raffle: Raffle) -> list[Variant]:
    if not raffle.takes_entries:
        return []
    product = raffle.product
    counted = product.variants.filter(stock__isnull=False).select_related("stock")
    sales = {size: Sale.of(product, size)._replace(raffle=raffle) for size in counted}
    return [size for size, sale in sales.items() if next_step(sale).action == Action.ENTER]


def _next_look(raffle: Raffle, entry: Entry) -> datetime | None:
    now, since = timezone.now(), raffle.drawn_at or raffle.entries_close_at
    is_undecided = entry.stage == Stage.WAITING and since <= now < since + _DRAW_TAKES_AT_MOST
    return now + _LOOK_AGAIN_IN if is_undecided else None


# Of each kind. Places that still wait are shown however old they are.
_NEWEST = 50


@customer_page
def entry_list(request: HttpRequest, customer: User) -> HttpResponse:
    entries = selectors.with_products(selectors.entries_of(customer)).select_related("raffle")
    places = selectors.with_positions(selectors.with_products(selectors.places_of(customer)))
    shown = [*places.filter(stage=Stage.WAITING), *places.exclude(stage=Stage.WAITING)[:_NEWEST]]
    context = {
        "entries": entries[:_NEWEST],
        "places": [(place, place.position) for place in shown],
    }
    return render(request, "storefront/entry_list.html", context)
