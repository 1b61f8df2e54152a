from django.db import models


class TrackedUpload(models.Model):
    """A stored picture whose files are deleted once nothing has used it for a while."""

    path = models.CharField(primary_key=True, max_length=100)
    unused_since = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.path
