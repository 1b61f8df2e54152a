from django.db import models


class Award(models.Model):
    """Kept by order, so points follow a guest into their account, and name nobody once erased."""

    order = models.ForeignKey("orders.Order", models.CASCADE, db_index=False)
    points = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_award_per_order", fields=["order"])]

    def __str__(self) -> str:
        return f"Points for order {self.order_id}"
