from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from orders.models.lines import OrderLine


class PickBatch(models.Model):
    """One request for a pick list, kept so that a repeat of the request gets the same list."""

    request_id = models.UUIDField(unique=True)
    # The orders that were waiting. Another list or a cancellation may get to some of them first.
    candidates = ArrayField(models.BigIntegerField())
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Pick list {self.pk}"


class PickedLine(models.Model):
    """A line that is with the packers. It has no batch if its order was packed by hand."""

    line = models.OneToOneField(OrderLine, models.CASCADE, primary_key=True, related_name="picked")
    batch = models.ForeignKey(PickBatch, models.CASCADE, null=True, related_name="+")
    picked_on = models.DateField()
    # The order's address, sizes or units are no longer those that were printed.
    changed = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Line {self.pk}, picked on {self.picked_on}"
