from datetime import datetime
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.models import Variant
from orders.models import Order


class Stage(models.TextChoices):
    """What is stored. Once there is an offer, its order says the rest."""

    WAITING = "waiting", _("Waiting")
    OFFERED = "offered", _("Offered")
    LOST = "lost", _("Lost")
    WITHDRAWN = "withdrawn", _("Withdrawn")
    REMOVED = "removed", _("Removed by staff")


class Status(models.TextChoices):
    """What the customer is told."""

    WAITING = "waiting", _("Waiting")
    OFFERED = "offered", _("Offered")
    BOUGHT = "bought", _("Bought")
    LAPSED = "lapsed", _("Lapsed")
    LOST = "lost", _("Lost")


class Candidate(models.Model):
    """Someone who asked for one unit and may be offered it: in a raffle, or on a waitlist."""

    # What the orders that are offered say of themselves.
    origin: ClassVar[str]
    objects: ClassVar[models.Manager[Any]]

    # The row outlives its account, because a published draw and a count of waiters include it.
    customer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("customer")
    )
    variant = models.ForeignKey(Variant, models.PROTECT, verbose_name=_("size"))
    address = models.JSONField(_("address"), null=True, blank=True)
    shipping_method_id = models.BigIntegerField(null=True, blank=True)
    stage = models.CharField(_("stage"), max_length=9, choices=Stage, default=Stage.WAITING.value)
    order = models.ForeignKey(
        Order,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        verbose_name=_("order"),
    )
    # Why they were passed over or removed.
    reason = models.CharField(_("reason"), max_length=500, blank=True)
    removed_by = models.CharField(
        _("removed by"), max_length=254, blank=True, default="", db_default=""
    )
    # When the next mail is due: the reminder of an open offer, or the news that they lost.
    notify_at = models.DateTimeField(null=True, blank=True)
    # That of their mails, and of the order that they are offered.
    language = models.CharField(
        max_length=15, blank=True, default="", db_default="", editable=False
    )
    wants_mail = models.BooleanField(default=True)
    created_at = models.DateTimeField(_("created at"), default=timezone.now)

    class Meta:
        abstract = True

    @property
    def status(self) -> Status:
        if self.order is None:
            return Status.WAITING if self.stage == Stage.WAITING else Status.LOST
        if self.order.status == Order.Status.PENDING:
            return Status.OFFERED
        return Status.BOUGHT if self.order.is_paid else Status.LAPSED

    @property
    def pay_by(self) -> datetime | None:
        return self.order.expires_at if self.order and self.status == Status.OFFERED else None

    @property
    def facts(self) -> dict[str, Any]:
        """What each event about them carries."""
        return {"origin": self.origin, "id": self.pk, "variant": self.variant_id}
