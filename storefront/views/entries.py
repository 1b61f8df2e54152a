"""The list of a buyer's raffle entries and waitlist places."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from drops import selectors
from drops.models import Stage
from storefront.pages import customer_page

# Of each kind. Places that still wait are shown however old they are.
_NEWEST = 50


@customer_page
def entry_list(request: HttpRequest, customer: User) -> HttpResponse:
    entries = selectors.entries_of(customer).select_related("raffle", "variant__product")
    places = selectors.places_of(customer).select_related("variant__product")
    shown = [*places.filter(stage=Stage.WAITING), *places.exclude(stage=Stage.WAITING)[:_NEWEST]]
    context = {
        "entries": entries[:_NEWEST],
        "places": [(place, selectors.position_of(place)) for place in shown],
    }
    return render(request, "storefront/entry_list.html", context)
