"""Where a customer shows that they are invited. They then buy on the sale's own page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.verification import is_verified
from catalog.early_access import enter_code, get_early_access
from core.errors import ShopError
from core.rate_limits import address_limit
from orders.limits.early_access import Invitations, is_used_up
from storefront.forms import with_choice
from storefront.pages import customer_page, in_words
from storefront.shown import get_published


@customer_page
def early_access(request: HttpRequest, customer: User, product_id: int) -> HttpResponse:
    shown = get_published(pk=product_id)
    sale = shown.sale
    if not shown.has_early_access or Invitations([customer.pk]).include(customer, sale.sale_id):
        return redirect(with_choice(sale.url, request.GET))
    if request.method == "POST":
        try:
            enter_code(
                customer=customer,
                product_id=product_id,
                code=request.POST.get("code", ""),
                network=address_limit(request, "early_access_code"),
            )
            messages.success(request, _("The code is right."))
        except ShopError as refusal:
            messages.error(request, in_words(refusal))
        return redirect(request.get_full_path())
    context = {
        "shown": shown,
        "product": shown.product,
        "sale": sale,
        "step": shown.step,
        "has_code": bool(get_early_access(product_id).code),
        "is_verified": is_verified(customer),
        "is_used_up": is_used_up(sale.sale_id),
    }
    return render(request, "storefront/early_access.html", context)
