"""Mail about raffles, waitlists and openings. Each can be stopped with one click."""

from typing import Any

from django.conf import settings
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse

from accounts.models import User
from branding.mail import send_mail, unlink_fields
from branding.selectors import current_brand
from catalog.models import Drop, Product
from catalog.selectors import published_products
from core.languages import in_language
from core.models import Event
from drops.models import Entry, Place, Status
from drops.next_steps import Reason, Sale, best_step, next_step
from orders.selectors import order_url

UNSUBSCRIBE_SALT = "drops-unsubscribe"


def tell_candidate(event: Event) -> None:
    model = Entry if event.payload["origin"] == Entry.origin else Place
    rows = model.objects.filter(pk=event.payload["id"], wants_mail=True)
    candidate = rows.select_related("customer", "order", "variant__product").first()
    # A mail that had to wait may be about an offer that has since been paid, or has lapsed.
    if candidate is None or candidate.status not in {Status.OFFERED, Status.LOST}:
        return
    order = candidate.order
    if order and not order.is_payable:
        return
    unlink_fields(candidate, "address", "reason")  # A refusal may quote the address.
    unlink_fields(order, "address")
    context = {"candidate": candidate, "order": order, "order_url": order and order_url(order)}
    if isinstance(candidate, Entry):
        context["raffle_url"] = _page("storefront:raffle", candidate.raffle_id)
    with in_language(candidate.language):
        _send(event.topic, candidate.customer, candidate.variant.product, context)


def remind_of_opening(event: Event) -> None:
    """A mail that had to wait says how the sale stands now, and none goes once it is over."""
    customer = User.objects.filter(pk=event.payload["customer"]).first()
    drop = Drop.objects.filter(pk=event.payload.get("drop")).first()
    wanted = {"drop": drop, "in_raffle": False} if drop else {"pk": event.payload["product"]}
    products = list(published_products().filter(**wanted))
    step = best_step(next_step(Sale.of(product)) for product in products)
    if step.reason in {Reason.UNPUBLISHED, Reason.ENDED}:
        return
    title = (drop or products[0]).title
    context: dict[str, Any] = {"step": step, "opens_at": step.opens_at, "title": title}
    if drop:
        context |= {"drop": drop, "product_url": _page("storefront:drop", drop.slug)}
    with in_language(event.payload["language"]):
        _send(event.topic, customer, products[0], context)


def unsubscribe_url(customer: User) -> str:
    token = signing.Signer(salt=UNSUBSCRIBE_SALT).sign(str(customer.pk))
    return settings.SHOP_URL + reverse("unsubscribe", args=[token])


def _send(topic: str, customer: User | None, product: Product, context: dict[str, Any]) -> None:
    """The template's first line is the subject."""
    if not (customer and customer.is_active and customer.email):
        return
    link = unsubscribe_url(customer)
    context = {
        "product": product,
        "product_url": _page("storefront:product", product.handle),
        "shop_name": current_brand().name,
        "unsubscribe_url": link,
        **context,
    }
    text = render_to_string(f"drops/email/{topic}.txt", context)
    subject, _, body = text.strip().partition("\n")
    headers = {
        "List-Unsubscribe": f"<{link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    subject = f"{current_brand().name}: {subject}"
    buttons = [context.get("order_url") or context["product_url"]]
    send_mail(
        subject=subject, text=body.strip(), to=customer.email, buttons=buttons, headers=headers
    )


def _page(name: str, argument: object) -> str:
    """Empty for a headless shop."""
    return settings.SHOP_URL + reverse(name, args=[argument]) if settings.SHOP_STOREFRONT else ""
