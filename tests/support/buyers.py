"""An order in the week after a drop, as its buyer meets it."""

from uuid import uuid4

from django.core import mail

from core.models import Delivery
from orders import services
from orders.links import key_for
from shop.testing.factories import make_product, make_variant
from tests.support.mail import send_all_mail
from tests.support.tabs import Tab


def make_tees(price=1000, **fields):
    """Sizes M and L, and an XL that is sold out."""
    product = make_product(title="Tee", **fields)
    return [
        make_variant(product=product, price=price, stock=stock, options={"Size": size})
        for size, stock in [("M", 10), ("L", 10), ("XL", 0)]
    ]


def tab_on(order):
    """A guest comes by the private link, and anyone else is signed in."""
    tab = Tab()
    if order.customer.is_guest:
        return tab.open(f"/orders/{order.pk}/?key={key_for(order)}")
    tab.client.force_login(order.customer)
    return tab.open(f"/orders/{order.pk}/")


def staff_do(service, order, **terms):
    return service(order_id=order.pk, request_id=uuid4().hex, actor="staff", **terms)[0]


def units(order, quantity):
    return [services.LineUnits(order.items[0].pk, quantity)]


def approve(return_):
    return services.approve_return(return_id=return_.pk, restock=True, actor="staff")


def new_mails():
    """Those that go out now. None may fail."""
    mail.outbox.clear()
    send_all_mail()
    assert not list(Delivery.objects.exclude(status="delivered").values_list("attempts__result"))
    return list(mail.outbox)
