from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from branding.selectors import current_brand
from catalog.models import Brand
from catalog.selectors import published_products
from core.errors import NotFound
from likes import services as likes
from storefront.pages import action, customer_page, same_origin_or_csrf_token
from storefront.shown import Shown


@same_origin_or_csrf_token
@action
def set_like(request: HttpRequest, customer: User, target: str, target_id: str) -> None:
    _require_likes()
    change = likes.like if request.POST.get("liked") == "yes" else likes.unlike
    change(user_id=customer.pk, target_type=target, target_id=int(target_id))


@customer_page
def like_list(request: HttpRequest, customer: User) -> HttpResponse:
    _require_likes()
    ids = customer.likes.order_by("-id").values("target_id")
    products = published_products().filter(pk__in=ids.filter(target_type="product")[:200])
    context = {
        "cards": [Shown(product) for product in products],
        "brands": Brand.objects.filter(pk__in=ids.filter(target_type="brand")[:200]),
    }
    return render(request, "storefront/likes.html", context)


def _require_likes() -> None:
    if not current_brand().row.shows_likes:
        raise NotFound(_("This shop does not use likes."))
