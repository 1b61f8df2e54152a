from django.db import models
from django.utils import timezone


class Event(models.Model):
    """Something that happened, stored by the transaction that made it happen."""

    topic = models.CharField(max_length=64)
    payload = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    dispatched_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(
                name="event_undispatched", fields=["id"], condition=models.Q(dispatched_at=None)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.topic} #{self.pk}"
