"""Mail to customers, sent by workers from the outbox."""

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from core.db import release_connection
from core.models import Event
from core.money import format_money
from orders.selectors import get_order, order_url

_SUBJECTS = {
    "order.paid": "Order {} is confirmed",
    "order.shipped": "Order {} is on its way",
    "order.cancelled": "Order {} is cancelled",
    "order.refunded": "A refund for order {}",
    "return.approved": "Your return from order {} is approved",
    "return.rejected": "Your return from order {} was not accepted",
}


def tell_customer(event: Event) -> None:
    order = get_order(event.payload["order"])
    context = {
        "order": order,
        "facts": event.payload,
        "amount": format_money(event.payload.get("amount", 0), order.currency),
        "shop_name": settings.SHOP_NAME,
        "url": order_url(order),
    }
    body = render_to_string(f"orders/email/{event.topic}.txt", context)
    subject = f"{settings.SHOP_NAME}: {_SUBJECTS[event.topic].format(order.pk)}"
    release_connection()
    send_mail(subject, body, None, [order.email])
