from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog.models import Product
from orders.models.order import Order

MAX_MESSAGE_LENGTH = 2000


class ShipDateChange(models.Model):
    """Staff moved a product's ship date, for the orders that wait for it too."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+", db_index=False)
    request_id = models.CharField(max_length=255)
    request_digest = models.CharField(max_length=32)
    previous = models.DateField(null=True)
    ships_on = models.DateField()
    notify = models.BooleanField()
    message = models.TextField(blank=True)
    actor = models.CharField(max_length=254)
    order_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # When the last order was moved and announced, or a later change took over.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                name="one_ship_date_per_request", fields=["product", "request_id"]
            ),
            models.UniqueConstraint(
                name="one_open_ship_date_change", fields=["product"], condition=Q(finished_at=None)
            ),
        ]

    def __str__(self) -> str:
        return f"Ship date change {self.pk}"


class MovedOrder(models.Model):
    """An order that an unfinished change has reached. Its event waits for room in the outbox."""

    change = models.ForeignKey(ShipDateChange, models.CASCADE, related_name="moved", db_index=False)
    order = models.ForeignKey(Order, models.CASCADE, related_name="+")
    announced = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="order_moved_once", fields=["change", "order"]),
        ]

    def __str__(self) -> str:
        return f"Move of order {self.order_id}"
