"""The cart."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from catalog.selectors import all_products
from core.errors import ShopError
from orders import services
from orders.cart.lines import add_to_cart, choose_variant, require_open_to_guests
from orders.models import Order
from storefront import live
from storefront.demand import counting_visitor
from storefront.forms import CartForm, CartLineForm, cleaned
from storefront.order_access import orders_in_reach
from storefront.pages import in_words, page, page_before, require_field
from storefront.shoppers import (
    new_guest,
    shopper_action,
    shopper_of,
)
from storefront.shown import Shown, find_published
from storefront.turn_clock import needs_changing, turn_clock_context, turn_context


@page
def cart_detail(request: HttpRequest) -> HttpResponse:
    shopper = shopper_of(request)
    cart = services.get_cart(customer=shopper) if shopper else services.Cart([])
    products = all_products().in_bulk({item.offer.product_id for item in cart.items})
    held = orders_in_reach(request).filter(
        status=Order.Status.PENDING, expires_at__gt=timezone.now()
    )
    context = {
        "cart": cart,
        "rows": [
            (item, Shown(products[item.offer.product_id], variant_id=item.offer.variant_id))
            for item in cart.items
        ],
        "blocked": needs_changing(cart),
        **turn_clock_context(request, cart),
        "unpaid_orders": held.order_by("-id")[:3],
    }
    return render(request, "storefront/cart.html", context)


@page
def live_turn(request: HttpRequest, product_id: str) -> HttpResponse:
    """What the turn's clock in the cart and at checkout follows."""
    now, names = timezone.now(), ["turn_status"]
    if (shown := find_published(pk=int(product_id))) is None:
        return live.withdrawn(request, names, notice_in="turn_status", read_at=now)
    context = turn_context(request, shown)
    return live.live_parts(request, names, context, read_at=now, longest_wait=live.LONGEST_WAIT)


@shopper_action
def set_line(request: HttpRequest, shopper: User | None) -> HttpResponse:
    """The product page's buttons. Buy now sets the quantity, and the other adds to it."""
    if "buy_now" not in request.POST:
        require_field(request, "press")
    given = cleaned(CartLineForm(request.POST))
    line = {"variant_id": given["variant"], "quantity": given["quantity"]}
    if shopper is None:
        with counting_visitor(request):
            require_open_to_guests(**line)
        shopper = new_guest(request)
    if "buy_now" in request.POST:
        replaced = choose_variant(customer=shopper, **line)
    else:
        replaced = add_to_cart(customer=shopper, press=given["press"], **line)
    for listing in replaced:
        text = _("We took %(item)s out of your cart, because of the limit for each customer.")
        messages.info(request, text % {"item": listing.name})
    if "stay" in request.POST:  # On a drop's page, where they go on to its other products.
        anchor = "" if replaced else f"#size-{given['variant']}"
        return redirect(page_before(request).partition("#")[0] + anchor)
    return redirect("storefront:checkout" if "buy_now" in request.POST else "storefront:cart")


@shopper_action
def update_cart(request: HttpRequest, shopper: User | None) -> HttpResponse:
    """Every button of the cart's page saves all that was typed on it."""
    if shopper is None:
        return redirect("storefront:cart")
    form = CartForm(request.POST)
    if refused := not form.is_valid():
        messages.error(request, _("A quantity was empty or out of range, and was left as it was."))
    for variant_id, quantity in form.changes():
        try:
            if quantity:
                services.set_cart_line(customer=shopper, variant_id=variant_id, quantity=quantity)
            else:
                services.remove_cart_line(customer=shopper, variant_id=variant_id)
        except ShopError as refusal:
            messages.error(request, in_words(refusal))
            refused = True
    goes_on = "check_out" in request.POST and not refused
    return redirect("storefront:checkout" if goes_on else "storefront:cart")
