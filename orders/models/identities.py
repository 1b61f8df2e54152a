from django.db import models

from orders.models.order import Order


class OrderIdentity(models.Model):
    """Digests of who placed an order, kept only for products with a `limit_by`.

    Each column is named after a `LimitBy`, and is empty where that is not known.
    """

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="identity")
    email = models.CharField(max_length=32)
    phone = models.CharField(max_length=32)
    address = models.CharField(max_length=32)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(name="identity_by_email", fields=["email"]),
            models.Index(name="identity_by_phone", fields=["phone"]),
            models.Index(name="identity_by_address", fields=["address"]),
        ]

    def __str__(self) -> str:
        return f"Identity of order {self.order_id}"
