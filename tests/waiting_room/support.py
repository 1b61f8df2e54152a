from contextlib import contextmanager

from django.conf import settings
from django.test import override_settings

from catalog.services import update_product
from core.errors import ShopError
from shop.testing.factories import make_customers
from shop.testing.shopping import place
from waiting_room import services


class Drop:
    def __init__(self, variant):
        self.variant, self.product, self.id = variant, variant.product, variant.product_id
        self.route = f"/api/v1/waiting-room/{self.id}/"

    def change(self, **fields):
        update_product(product_id=self.id, **fields)

    def join(self, customer):
        return services.join(customer_id=customer.pk, product_id=self.id)

    def poll(self, customer, ticket=None):
        return services.poll(customer_id=customer.pk, product_id=self.id, ticket=ticket)

    def line_up(self, how_many):
        crowd = make_customers(how_many)
        for customer in crowd:
            self.join(customer)
        return crowd

    def positions(self, crowd):
        return [self.poll(customer)["position"] for customer in crowd]

    def order(self, customer, **terms):
        return place(self.variant, customer=customer, **terms)

    def outcome(self, customer, **terms):
        try:
            self.order(customer, **terms)
        except ShopError as refusal:
            return refusal.code
        return "ok"


@contextmanager
def redis_stopped():
    """It keeps what it holds, but the shop cannot reach it."""
    nowhere = {**settings.CACHES["default"], "LOCATION": "unix:///nonexistent/redis.sock"}
    with override_settings(CACHES={"default": nowhere}):
        yield
