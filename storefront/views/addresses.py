"""The address that a customer saves ahead of a drop."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from orders import services
from orders.cart.review import countries_served
from storefront.checkout_forms import BuyerAddressForm
from storefront.pages import customer_page
from storefront.typed_checkout import TypedCheckout

_REFUSED_KEY = "refused_address"


@customer_page
def saved_address(request: HttpRequest, customer: User) -> HttpResponse:
    if "forget" in request.POST:
        services.forget_address(customer=customer)
        messages.success(request, _("You have no saved address now."))
        return redirect("storefront:address")
    saved, countries = services.get_saved_address(customer=customer), countries_served()
    # An `update` only asks for another country's fields.
    if request.method == "POST" and "update" not in request.POST:
        form = BuyerAddressForm(request.POST, countries=countries)
        if form.is_valid():
            services.save_address(customer=customer, address=form.address)
            TypedCheckout.kept_in(request).without_address().keep(request)
            messages.success(request, _("Your address is saved. Checkout will fill it in."))
        else:
            # Shown after a redirect, because Back cannot return to the answer to a POST.
            request.session[_REFUSED_KEY] = TypedCheckout.posted_in(request, customer).values
        return redirect("storefront:address")
    refused = request.session.pop(_REFUSED_KEY, None)
    form = BuyerAddressForm(refused, initial=request.POST.dict() or saved, countries=countries)
    return render(request, "storefront/address.html", {"form": form, "saved": saved})
