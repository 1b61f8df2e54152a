from django.conf import settings
from django.db import models

from catalog.models import Variant


class CartLine(models.Model):
    """A wish. It holds no stock and no price."""

    customer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="+")
    quantity = models.PositiveIntegerField()
    # The latest addition and its time, by which a double tap is known.
    added_by = models.CharField(max_length=32, default="", db_default="")
    added_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                name="one_cart_line_per_variant", fields=["customer", "variant"]
            ),
        ]

    def __str__(self) -> str:
        return f"{self.quantity} of variant {self.variant_id}"


class SavedAddress(models.Model):
    """Typed before a drop, so that a customer's turn is not spent on it. Orders keep a copy."""

    customer = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="saved_address"
    )
    address = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Address of customer {self.customer_id}"
