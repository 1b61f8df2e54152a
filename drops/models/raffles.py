import hashlib
import secrets
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.models import SECONDS, Product
from drops.models.candidates import Candidate, Stage
from orders.models import Order


def new_seed() -> str:
    return secrets.token_hex(32)


def commitment_to(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def new_ticket() -> str:
    return secrets.token_hex(12)


class Raffle(models.Model):
    class Status(models.TextChoices):
        UPCOMING = "upcoming", _("Upcoming")
        OPEN = "open", _("Open")
        DRAWN = "drawn", _("Drawn")
        FINISHED = "finished", _("Finished")

    product = models.ForeignKey(
        Product, models.CASCADE, related_name="raffles", verbose_name=_("product")
    )
    entries_open_at = models.DateTimeField(_("entries open at"), default=timezone.now)
    entries_close_at = models.DateTimeField(_("entries close at"))
    pay_within_seconds = models.PositiveIntegerField(_("seconds to pay"), validators=SECONDS)
    # Whoever knows it can tell a winning ticket. Show `seed` instead, to staff as well.
    secret_seed = models.CharField(max_length=64, default=new_seed, editable=False)
    # These two are written once, so that `audit` notices a later change of the seed or the tickets.
    commitment = models.CharField(_("Commitment"), max_length=64, editable=False)
    drawn_digest = models.CharField(max_length=64, blank=True, editable=False)
    drawn_at = models.DateTimeField(_("drawn at"), null=True, editable=False)
    # With no `drawn_at`, it was called off.
    finished_at = models.DateTimeField(_("finished at"), null=True, editable=False)

    class Meta:
        verbose_name = _("raffle")
        verbose_name_plural = _("raffles")
        constraints = [
            models.UniqueConstraint(
                name="one_running_raffle", fields=["product"], condition=Q(finished_at=None)
            ),
            models.CheckConstraint(
                name="raffle_closes_after_opening",
                condition=Q(entries_close_at__gt=F("entries_open_at")),
                violation_error_message=_("Entries must close after they open."),
            ),
        ]

    def __str__(self) -> str:
        return _("Raffle for %(title)s") % {"title": self.product.title}

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.commitment = self.commitment or commitment_to(self.secret_seed)
        super().save(*args, **kwargs)

    @property
    def status(self) -> "Raffle.Status":
        if self.finished_at:
            return self.Status.FINISHED
        if self.drawn_at:
            return self.Status.DRAWN
        return self.Status.UPCOMING if timezone.now() < self.entries_open_at else self.Status.OPEN

    @property
    def takes_entries(self) -> bool:
        """It is still `open` for the moment between the close and the draw."""
        return self.status == self.Status.OPEN and timezone.now() < self.entries_close_at

    @property
    def is_called_off(self) -> bool:
        return bool(self.finished_at and not self.drawn_at)

    @property
    def seed(self) -> str | None:
        return self.secret_seed if self.drawn_at else None


# An entry that takes part in the draw.
COUNTED = ~Q(stage__in=[Stage.WITHDRAWN, Stage.REMOVED])


class Entry(Candidate):
    origin = Order.Origin.RAFFLE

    # The unique constraint's index starts with this column.
    raffle = models.ForeignKey(
        Raffle, models.CASCADE, related_name="entries", db_index=False, verbose_name=_("raffle")
    )
    ticket = models.CharField(_("ticket"), max_length=24, default=new_ticket, editable=False)
    # From 1, over all sizes. Empty until the draw.
    rank = models.PositiveIntegerField(_("rank"), null=True, editable=False)
    # See `orders.limits.identities`. Each is named after a `LimitBy`.
    email_key = models.TextField(blank=True, editable=False)
    phone_key = models.TextField(blank=True, editable=False)
    address_key = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name = _("raffle entry")
        verbose_name_plural = _("raffle entries")
        default_related_name = "raffle_entries"
        constraints = [
            models.UniqueConstraint(name="one_entry_per_customer", fields=["raffle", "customer"]),
        ]
        indexes = [
            models.Index(
                name="entry_by_rank", fields=["raffle", "rank"], condition=Q(rank__isnull=False)
            ),
            models.Index(
                name="entry_next_in_rank",
                fields=["raffle", "variant", "rank"],
                condition=Q(stage=Stage.WAITING, rank__isnull=False),
            ),
            models.Index(name="entry_offers", fields=["order"], condition=Q(order__isnull=False)),
            models.Index(
                name="entry_mail_due",
                fields=["stage", "notify_at"],
                condition=Q(notify_at__isnull=False),
            ),
            *(
                models.Index(
                    name=f"entry_by_{key}", fields=["raffle", key], condition=~Q((key, ""))
                )
                for key in ("email_key", "phone_key", "address_key")
            ),
        ]

    def __str__(self) -> str:
        return _("Ticket %(ticket)s") % {"ticket": self.ticket}

    @property
    def score(self) -> str | None:
        """What it is ranked by, once the seed is public."""
        seed = self.raffle.seed
        return seed and hashlib.sha256(f"{seed}:{self.ticket}".encode()).hexdigest()

    @property
    def facts(self) -> dict[str, Any]:
        return {**super().facts, "raffle": self.raffle_id}
