"""Small tables that the shop keeps for itself, and that staff never edit or see."""
# ruff: noqa: DJ008

from django.db import models
from django.utils import timezone


class _Unlisted(models.Model):
    class Meta:
        abstract = True
        default_permissions = ()


class StoredCurrency(_Unlisted):
    """One row, naming the currency that stored prices are in, and its number of decimals."""

    id = models.BooleanField(primary_key=True, default=True)
    code = models.CharField(max_length=3)
    decimals = models.PositiveSmallIntegerField()


class ExpiringValue(_Unlisted):
    """Read and written through `core.expiring_values`."""

    digest = models.CharField(max_length=64, primary_key=True)
    value = models.TextField()
    expires_at = models.DateTimeField(db_index=True)


class FormSubmission(_Unlisted):
    """An admin form that was saved, kept so that sending it again saves nothing."""

    token = models.UUIDField(primary_key=True)
    digest = models.CharField(max_length=64)
    # Where the browser was sent afterwards.
    location = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class TrackedUpload(_Unlisted):
    """A stored picture whose files are deleted once nothing has used it for a while."""

    path = models.CharField(primary_key=True, max_length=100)
    unused_since = models.DateTimeField(null=True)
