from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Erasure(models.Model):
    """Shows that someone's data was erased. Its numbers and digests name nobody."""

    customer_ids = ArrayField(models.BigIntegerField())
    order_ids = ArrayField(models.BigIntegerField())
    # See `privacy.journal`.
    marks = ArrayField(models.TextField(), default=list)
    actor = models.CharField(_("actor"), max_length=254)
    created_at = models.DateTimeField(_("created at"), default=timezone.now)
    # When a worker had cleared the tables that have no index by customer.
    finished_at = models.DateTimeField(_("finished at"), null=True)

    class Meta:
        verbose_name = _("erasure")
        verbose_name_plural = _("personal data")
        default_permissions = ()  # See `privacy.permissions`.
        indexes = [
            models.Index(name="erasure_unfinished", fields=["id"], condition=Q(finished_at=None))
        ]

    def __str__(self) -> str:
        return _("Erasure %(number)s") % {"number": self.pk}
