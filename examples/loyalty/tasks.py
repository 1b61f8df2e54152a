from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from loyalty.handlers import recount
from payments.models import MoneyEntry
from shop.celery import app

app.conf.beat_schedule["loyalty"] = {"task": "loyalty.tasks.recount_recent", "schedule": 3600}


@shared_task
def recount_recent() -> None:
    """Money also moves by disputes and at the gateway, for which the handler is not called."""
    recent = MoneyEntry.objects.filter(booked_at__gte=timezone.now() - timedelta(days=7))
    not_charges = recent.exclude(kind=MoneyEntry.Kind.CHARGE)
    for order_id in set(not_charges.values_list("payment__subject", flat=True)):
        recount(order_id)
