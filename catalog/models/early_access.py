from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.models.products import Product


class EarlyAccess(models.Model):
    """Who may order a product between `starts_at` and its public opening."""

    product = models.OneToOneField(
        Product, models.CASCADE, related_name="early_access", verbose_name=_("product")
    )
    starts_at = models.DateTimeField(_("starts at"))
    past_buyers = models.BooleanField(
        _("past buyers"), default=False, help_text=_("Invites every account with a paid order.")
    )
    # In lower case.
    emails = ArrayField(models.CharField(max_length=254), blank=True, default=list)
    code = models.CharField(
        _("code"),
        max_length=64,
        blank=True,
        help_text=_("Letter case does not matter. Changing it shuts out those who typed it."),
    )
    units = models.PositiveIntegerField(
        _("cap on units"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("The most that early buyers may order between them, over all variants."),
    )
    # The cap counts from here, so that moving `starts_at` does not begin it afresh.
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Orders from before this were placed under other terms, which the audit cannot know.
    updated_at = models.DateTimeField(db_default=Now(), editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("early access")

    def __str__(self) -> str:
        return self.product.title


class EarlyAccessPass(models.Model):
    """A customer typed the right code. It counts for as long as that is still the code."""

    early_access = models.ForeignKey(EarlyAccess, models.CASCADE, related_name="passes")
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    code_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_early_access_pass", fields=["early_access", "customer"]
            ),
        ]

    def __str__(self) -> str:
        return f"Early access pass {self.pk}"
