import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone


class Status(models.TextChoices):
    PROCESSING = "processing"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class Transfer(models.Model):
    """Money that the shop asked a gateway to move. Its id is the idempotency key."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    amount = models.BigIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PROCESSING)
    reference = models.CharField("gateway reference", max_length=255, blank=True)
    failure_reason = models.TextField(blank=True)
    attention = models.TextField(blank=True, help_text="Why a person should look at this.")
    ask_at = models.DateTimeField("next inquiry", null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ["created_at"]
        indexes = [
            models.Index(name="%(class)s_due", fields=["ask_at"], condition=~Q(ask_at=None)),
            models.Index(
                name="%(class)s_attention", fields=["created_at"], condition=~Q(attention="")
            ),
        ]


class Payment(Transfer):
    """One attempt to pay."""

    # What is being paid for. Opaque here: no foreign key points up to orders.
    subject = models.BigIntegerField(db_index=True)
    gateway = models.CharField(max_length=255)
    currency = models.CharField(max_length=3)
    description = models.CharField(max_length=255)
    return_url = models.TextField()
    redirect_url = models.TextField(blank=True)
    deadline = models.DateTimeField(help_text="Until when the buyer may finish paying.")
    applied = models.BooleanField(default=False, help_text="Any other success is refunded.")

    class Meta(Transfer.Meta):
        constraints = [
            models.UniqueConstraint(
                name="one_live_payment",
                fields=["subject"],
                condition=Q(status=Status.PROCESSING) | Q(applied=True),
            ),
            models.UniqueConstraint(
                name="payment_reference_once",
                fields=["gateway", "reference"],
                condition=~Q(reference=""),
            ),
            models.CheckConstraint(
                name="payment_applied_if_succeeded",
                condition=Q(applied=False) | Q(status=Status.SUCCEEDED),
            ),
        ]

    def __str__(self) -> str:
        return f"Payment {self.pk}"

    @property
    def awaits_buyer(self) -> bool:
        return self.status == Status.PROCESSING and bool(self.redirect_url)


class Refund(Transfer):
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="refunds")
    tax = models.BigIntegerField(default=0, help_text="The part of the amount that is tax.")
    cause = models.CharField(max_length=64, help_text="An opaque reference, such as return:7.")

    class Meta(Transfer.Meta):
        constraints = [
            models.UniqueConstraint(
                name="refund_once_per_cause",
                fields=["payment", "cause"],
                condition=~Q(status=Status.FAILED),
            ),
            models.CheckConstraint(name="refund_above_zero", condition=Q(amount__gt=0)),
        ]

    def __str__(self) -> str:
        return f"Refund {self.pk}"


class MoneyEntry(models.Model):
    """Money that moved, dated when the shop learned of it. Never edited, so months stay closed."""

    class Kind(models.TextChoices):
        CHARGE = "charge"
        REFUND = "refund"
        REFUND_REVERSED = "refund_reversed"

    kind = models.CharField(max_length=15, choices=Kind)
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="entries", db_index=False)
    refund = models.ForeignKey(
        Refund, models.PROTECT, null=True, blank=True, related_name="entries"
    )
    amount = models.BigIntegerField(help_text="Negative when money left the shop.")
    booked_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "money entries"
        constraints = [
            models.UniqueConstraint(
                name="money_booked_once", fields=["payment", "refund", "kind"], nulls_distinct=False
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} of {self.amount}"


class SandboxCharge(models.Model):
    """The sandbox gateway's own books, which `audit` compares with the shop's."""

    id = models.UUIDField(primary_key=True)
    amount = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    token = models.CharField(max_length=16)
    known_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sandbox charge {self.pk}"


class SandboxRefund(models.Model):
    id = models.UUIDField(primary_key=True)
    charge = models.ForeignKey(SandboxCharge, models.PROTECT, related_name="refunds")
    amount = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sandbox refund {self.pk}"
