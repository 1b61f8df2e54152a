from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Stock(models.Model):
    """Counters for one thing on a shelf. Only `inventory.services` changes them.

    When what is available beyond the waitlist reaches or leaves 0, the trigger `stock_crossing`
    stores `stock.sold_out` or `stock.available` in the outbox. It is in the catalogue's
    migrations, as it names the variants.
    """

    total = models.BigIntegerField(default=0)
    reserved = models.BigIntegerField(default=0)
    sold = models.BigIntegerField(default=0, help_text=_("Includes what has been shipped."))
    shipped = models.BigIntegerField(default=0)
    # People on a waitlist. A free unit is kept for each, until a worker offers it to them.
    waiting = models.PositiveIntegerField(default=0, db_default=0)
    # A running raffle needs this row. Every free unit is kept for it, ahead of those who wait.
    raffled = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        verbose_name_plural = "stock"
        indexes = [models.Index(name="stock_raffled", fields=["id"], condition=Q(raffled=True))]
        constraints = [
            models.CheckConstraint(
                name="stock_not_negative",
                condition=Q(total__gte=0, reserved__gte=0, sold__gte=0, shipped__gte=0),
            ),
            models.CheckConstraint(
                name="stock_not_oversold", condition=Q(total__gte=F("reserved") + F("sold"))
            ),
            models.CheckConstraint(
                name="stock_shipped_within_sold", condition=Q(shipped__lte=F("sold"))
            ),
        ]

    def __str__(self) -> str:
        return f"Stock {self.pk}"

    @property
    def available(self) -> int:
        return self.total - self.reserved - self.sold

    @property
    def orderable(self) -> int:
        """What is available, less the units that are kept for a raffle or a waitlist."""
        return 0 if self.raffled else max(self.available - self.waiting, 0)

    @property
    def on_shelf(self) -> int:
        return self.total - self.shipped


class Operation(models.TextChoices):
    RESERVE = "reserve", pgettext_lazy("stock ledger", "Reserve")
    RELEASE = "release", pgettext_lazy("stock ledger", "Release")
    CONFIRM = "confirm", pgettext_lazy("stock ledger", "Confirm")
    UNSELL = "unsell", pgettext_lazy("stock ledger", "Unsell")
    SHIP = "ship", pgettext_lazy("stock ledger", "Ship")
    RESTOCK = "restock", pgettext_lazy("stock ledger", "Restock")
    ADJUST = "adjust", pgettext_lazy("stock ledger", "Adjust")


COUNTERS = ("total", "reserved", "sold", "shipped")

# What one unit of each operation adds to each counter.
EFFECTS: dict[Operation, dict[str, int]] = {
    Operation.RESERVE: {"reserved": +1},
    Operation.RELEASE: {"reserved": -1},
    Operation.CONFIRM: {"reserved": -1, "sold": +1},
    Operation.UNSELL: {"sold": -1},
    Operation.SHIP: {"shipped": +1},
    Operation.RESTOCK: {"sold": -1, "shipped": -1},
    Operation.ADJUST: {"total": +1},
}


class LedgerEntry(models.Model):
    """One change to one stock row. The entries add up to the counters."""

    # The unique constraint's index starts with this column.
    stock = models.ForeignKey(Stock, models.PROTECT, related_name="ledger", db_index=False)
    operation = models.CharField(_("operation"), max_length=8, choices=Operation)
    quantity = models.BigIntegerField(_("quantity"))
    cause = models.CharField(
        _("cause"), max_length=300, help_text="An opaque reference, such as order:12."
    )
    actor = models.CharField(_("actor"), max_length=254)
    reason = models.CharField(_("reason"), max_length=500, blank=True)
    created_at = models.DateTimeField(_("created at"), default=timezone.now)

    class Meta:
        verbose_name = _("ledger entry")
        verbose_name_plural = _("ledger entries")
        constraints = [
            models.UniqueConstraint(
                name="ledger_once_per_cause", fields=["stock", "operation", "cause"]
            ),
        ]
        indexes = [
            models.Index(
                name="ledger_adjustment_cause", fields=["cause"], condition=Q(operation="adjust")
            ),
            # Says which stock has moved. A time on the stock row would be rewritten by every order.
            models.Index(name="ledger_by_time", fields=["created_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.operation} {self.quantity} for {self.cause}"

    @property
    def changes(self) -> dict[str, int]:
        """What this entry added to each counter."""
        effect = EFFECTS[Operation(self.operation)]
        return {counter: effect.get(counter, 0) * self.quantity for counter in COUNTERS}


class BulkAdjustment(models.Model):
    """A request that was applied. The ledger cannot say so of one that changed nothing."""

    cause = models.CharField(max_length=300, unique=True)
    request_digest = models.CharField(max_length=32)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.cause


class AppliedCount(models.Model):
    """A row of a count sheet that was applied, even if it changed nothing. It goes in only once."""

    stock = models.ForeignKey(Stock, models.CASCADE, related_name="+", db_index=False)
    expected = models.BigIntegerField()
    counted = models.BigIntegerField()
    # Tells the row's sheet from others. None for a sheet that does not say.
    exported_at = models.DateTimeField(null=True)
    applied_at = models.DateTimeField(default=timezone.now, db_default=Now())

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                name="count_applied_once",
                fields=["stock", "expected", "exported_at"],
                nulls_distinct=False,
            ),
        ]

    def __str__(self) -> str:
        return f"{self.counted} counted of {self.expected} expected"
