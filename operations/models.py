from django.db import models
from django.utils import timezone


class BackupState(models.Model):
    """One row, saying how the nightly backups stand."""

    id = models.BooleanField(primary_key=True, default=True)
    # A copy of the shop in another database begins afresh.
    database = models.CharField(max_length=32)
    began_at = models.DateTimeField(default=timezone.now)
    # The folder of this shop's backups, for a command that is not told SHOP_URL.
    address = models.TextField(blank=True)
    # Every dump thereby says which SECRET_KEY it needs, without holding it.
    key_mark = models.CharField(max_length=32, blank=True)

    waiting_since = models.DateTimeField(null=True)
    tried_at = models.DateTimeField(null=True)
    failure = models.TextField(blank=True)
    journal_failure = models.TextField(blank=True)
    proved_at = models.DateTimeField(null=True)
    place = models.TextField(blank=True)
    is_on_same_disk = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.place
