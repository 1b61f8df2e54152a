"""Where an invited customer buys before the opening. The product's own page stays shared."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.verification import is_verified
from catalog.early_access import enter_code, get_early_access
from catalog.sale_rules import SaleState
from core.errors import ShopError
from core.rate_limits import address_limit
from orders.limits.early_access import Invitations, is_used_up
from storefront.pages import customer_page, in_words
from storefront.shown import get_published
from storefront.turns import turn_of
from waiting_room.services import poll


@customer_page
def early_access(request: HttpRequest, customer: User, product_id: int) -> HttpResponse:
    shown = get_published(pk=product_id)
    if shown.state != SaleState.UPCOMING or not shown.has_early_access:
        return redirect("storefront:product", shown.product.handle)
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
    access = get_early_access(product_id)
    context = {
        "shown": shown,
        "product": shown.product,
        "starts_at": access.starts_at if access.starts_at > timezone.now() else None,
        "has_code": bool(access.code),
        "is_invited": Invitations([customer.pk]).include(customer, shown.product.sale_id),
        "is_verified": is_verified(customer),
        "is_used_up": is_used_up(shown.product.sale_id),
        "chosen": request.GET.get("variant", "")[:20],
    }
    if shown.product.admit_per_minute:
        standing = context["standing"] = poll(customer_id=customer.pk, product_id=product_id)
        context["must_queue"] = not standing["admitted"]
        context["turn"] = turn_of(customer.pk, shown.product, standing)
    return render(request, "storefront/early_access.html", context)
