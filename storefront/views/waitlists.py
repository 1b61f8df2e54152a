"""A product's waitlist: the buyer's places, and the sizes that they can wait for."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from catalog.models import Variant
from catalog.selectors import one_of, published_products
from core.errors import NotFound
from core.rate_limits import network_digest
from drops import selectors, services
from drops.models import Place, Status
from drops.proof_of_work import require_proof_to_wait
from storefront.candidate_forms import form_to_show, limit_refusal, submit
from storefront.pages import action, customer_page
from storefront.shown import Shown


@customer_page
def waitlist(request: HttpRequest, customer: User, product_id: int) -> HttpResponse:
    # Not the cached product, which may still show a size that has just gone.
    product = one_of(published_products(), pk=product_id)

    def join(**choice: Any) -> str:
        require_proof_to_wait(request, customer, choice["variant_id"])
        place = services.join_waitlist(customer=customer, network=network_digest(request), **choice)
        is_offered = place.status == Status.OFFERED
        return _("One is held for you already.") if is_offered else _("You are on the waitlist.")

    # An `update` only asks for another country's fields.
    if request.method == "POST" and "update" not in request.POST:
        submit(request, product, join, earlier=partial(selectors.latest_place, customer))
        return redirect("storefront:waitlist", product_id)

    own = selectors.places_of(customer).filter(variant__product=product).select_related("variant")
    latest = {place.variant_id: place for place in reversed(own)}
    taken = {pk for pk, place in latest.items() if place.status in {Status.WAITING, Status.OFFERED}}
    sizes = [size for size in Shown(product).sizes_to_wait_for if size.pk not in taken]
    context: dict[str, Any] = {
        "product": product,
        "places": [(place, selectors.position_of(place)) for place in latest.values()],
    }
    if sizes and (refusal := limit_refusal(customer, sizes[0], Place.origin)):
        context["refusal"] = refusal
    elif sizes:
        chosen = {"variant": request.GET.get("variant")}
        context["form"] = form_to_show(request, customer, product, sizes, chosen)
    return render(request, "storefront/waitlist.html", context)


@action
def leave(request: HttpRequest, customer: User, variant_id: int) -> HttpResponse:
    if (variant := Variant.objects.filter(pk=variant_id).first()) is None:
        raise NotFound(_("There is no such variant."))
    # The button is only on pages from before an offer, so they have not chosen to give that up.
    services.leave_waitlist(customer=customer, variant_id=variant_id, keep_offer=True)
    messages.success(request, _("You are not waiting for it now."))
    if not variant.product.is_public:  # Its waitlist has no page.
        return redirect("storefront:entries")
    return redirect("storefront:waitlist", variant.product_id)
