"""Celery beat runs both every SHOP_SWEEP_SECONDS."""

from celery import shared_task

from core.heartbeat import beat
from core.sweeps import sweep
from orders import services


@shared_task
@sweep(at_most=2)
def expire_reservations() -> None:
    beat()
    services.expire_reservations()


@shared_task
@sweep(at_most=4)
def reconcile_payments() -> None:
    services.reconcile_payments(only_due=True)
