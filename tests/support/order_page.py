"""Opens and sends the forms that hang off an order's page in the admin."""

from django.contrib.messages import get_messages

from shop.testing.factories import make_product, make_variant
from tests.support.admin import open_form


def order_url(order, page="change"):
    return f"/admin/orders/order/{order.pk}/{page}/"


def units(order, count, line=0):
    return {f"units_{order.items[line].pk}": count}


def filled(client, order, page, **typed):
    return open_form(client, order_url(order, page)) | typed


def send(client, order, page, form=None, **typed):
    """The page that the person ends up on."""
    form = form or open_form(client, order_url(order, page))
    return client.post(order_url(order, page), form | typed, follow=True)


def told(page):
    return [str(message) for message in get_messages(page.wsgi_request)]


def make_sizes(*, price=1000, **stock):
    product = make_product(option_names=["Size"])
    return [
        make_variant(product=product, options={"Size": size}, stock=count, price=price)
        for size, count in (stock or {"L": 10, "XL": 10}).items()
    ]
