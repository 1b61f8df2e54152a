from django.conf import settings
from django.db import models


class Turn(models.Model):
    """An admission that its customer has been told of, kept here so that it outlasts Redis."""

    id = models.UUIDField(primary_key=True)
    room = models.CharField(max_length=32)  # A `SaleId`.
    # Without a constraint, so that a poll takes no lock on that row. Old turns are pruned.
    customer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, related_name="+", db_constraint=False
    )
    reported_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    # Set while the sale is paused. The time since then is added to `ends_at` when it resumes.
    stopped_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="turn_by_room", fields=["room", "ends_at"])]

    def __str__(self) -> str:
        return f"Turn of customer {self.customer_id} in room {self.room}"


class Outage(models.Model):
    """One row while Redis is silent, so that all processes agree on how long it has been."""

    id = models.BooleanField(primary_key=True, default=True)
    began_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Redis has been silent since {self.began_at}"
