"""A product that is not published, as buyers will see it."""

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from catalog.models import Product
from catalog.selectors import all_products, one_of
from core.permissions import has_any_perm
from storefront.pages import page
from storefront.shown import Shown
from storefront.turns import NO_TURN

_ANY_OF = ["catalog.view_product", "catalog.change_product"]


@page
def preview(request: HttpRequest, product_id: int) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path(), reverse("admin:login"))
    if not (admin.site.has_permission(request) and has_any_perm(request.user, _ANY_OF)):
        raise Http404
    product = one_of(all_products(), pk=product_id)
    if product.is_public:
        return redirect("storefront:product", product.handle)
    product.status = Product.Status.PUBLISHED  # Only for this page. Orders read the stored one.
    product.announced_at = None
    context = {
        # With no version and no `sale_key`, no fragment of it is kept for anyone else.
        "shown": Shown(product, version=None),
        "product": product,
        "turn": NO_TURN,
        "chosen": request.GET.get("variant", "")[:20],
        "must_queue": bool(product.admit_per_minute),
        "like_count": product.like_count,
    }
    response = render(request, "storefront/product_preview.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
