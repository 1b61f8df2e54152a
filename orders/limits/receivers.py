"""Keeps `OrderIdentity` true when an order's address or a product's `limit_by` is changed."""

from collections.abc import Collection
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from catalog.models import Product
from orders.limits.one_per_person import record_earlier_orders, refresh_identity
from orders.models import Order


@receiver(post_save, sender=Order)
def follow_address(instance: Order, update_fields: Collection[str] | None, **kwargs: Any) -> None:
    if update_fields and ("address" in update_fields or "email" in update_fields):
        refresh_identity(instance)


@receiver(post_save, sender=Product)
def count_earlier_orders(
    instance: Product, created: bool, update_fields: Collection[str] | None, **kwargs: Any
) -> None:
    if instance.limit_by and not created and (not update_fields or "limit_by" in update_fields):
        # After the commit, because orders come before the product in the lock order.
        transaction.on_commit(partial(record_earlier_orders, instance.pk))
