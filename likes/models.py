from collections import Counter, defaultdict
from typing import Any

from django.conf import settings
from django.db import connection, models
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.models import Brand, Product


class Target(models.TextChoices):
    PRODUCT = "product", _("Product")
    BRAND = "brand", _("Brand")


TARGET_MODELS: dict[str, Any] = {Target.PRODUCT: Product, Target.BRAND: Brand}


def withdraw_likes(collector: Any, field: Any, likes: Any, using: str) -> None:
    """An `on_delete` rule: a customer's likes go with them, and leave the counts."""
    likes = likes.defer(None)  # The collector asks only for keys.
    rows = list(likes.select_for_update(of=["self"]) if connection.in_atomic_block else likes)
    collector.add(rows)
    ids = defaultdict(list)
    for (kind, target_id), count in Counter((r.target_type, r.target_id) for r in rows).items():
        ids[kind, count].append(target_id)
    for (kind, count), target_ids in ids.items():
        model = TARGET_MODELS[kind]
        collector.add_field_update(
            model._meta.get_field("like_count"),
            Greatest(F("like_count") - count, 0),
            model.objects.filter(pk__in=target_ids),
        )


class Like(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        withdraw_likes,
        related_name="likes",
        db_index=False,
        verbose_name=_("user"),
    )
    target_type = models.CharField(_("target type"), max_length=7, choices=Target)
    target_id = models.BigIntegerField()
    created_at = models.DateTimeField(_("created at"), default=timezone.now)

    class Meta:
        verbose_name = _("like")
        verbose_name_plural = _("likes")
        constraints = [
            models.UniqueConstraint(
                name="one_like_per_target", fields=["user", "target_type", "target_id"]
            ),
        ]
        indexes = [models.Index(name="like_by_target", fields=["target_type", "target_id"])]

    def __str__(self) -> str:
        return f"Like of {self.target_type} {self.target_id}"
