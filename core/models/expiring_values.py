from django.db import models


class ExpiringValue(models.Model):
    """Read and written through `core.expiring_values`."""

    digest = models.CharField(max_length=64, primary_key=True)
    value = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
