"""The private link to a guest's order. Its key opens that order, and nothing else."""

from urllib.parse import urlencode, urlsplit

from django.core import signing
from django.utils.translation import gettext as _

from core.errors import NotFound
from orders.models import Order
from orders.selectors import one_order, order_url

KEY_PARAMETER = "key"
KEY_PREFIX = "rco_"

_SALT = "order-link"


def key_for(order: Order) -> str:
    signed = signing.Signer(salt=_SALT).sign(_subject(order))
    return KEY_PREFIX + signed.rpartition(":")[2]


def private_url(order: Order) -> str:
    """Empty for a headless shop that names no page."""
    if not (url := order_url(order)):
        return ""
    parts, key = urlsplit(url), urlencode({KEY_PARAMETER: key_for(order)})
    return parts._replace(query=f"{parts.query}&{key}" if parts.query else key).geturl()


def order_opened_by(key: str, order_id: int) -> Order:
    """With its customer. A wrong key is answered like a wrong number."""
    orders = Order.objects.filter(customer__is_active=True).select_related("customer")
    order, signature = one_order(orders, order_id, None), key.removeprefix(KEY_PREFIX)
    try:
        subject = signing.Signer(salt=_SALT).unsign(f"{_subject(order)}:{signature}")
    except signing.BadSignature:
        subject = None
    if subject != _subject(order):
        raise NotFound(_("There is no such order."))
    return order


def _subject(order: Order) -> str:
    """A new address ends the old link. The time is here because a restore can reuse an id."""
    return f"{order.pk} {order.created_at.timestamp():.6f} {order.email}"
