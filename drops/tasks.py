"""Celery beat runs each of these every SHOP_SWEEP_SECONDS."""

from celery import shared_task

from core.sweeps import sweep
from drops import services


@shared_task
@sweep(at_most=1)
def run_raffles() -> None:
    services.run_raffles()


@shared_task
@sweep(at_most=1)
def serve_waitlists() -> None:
    services.serve_waitlists()


@shared_task
@sweep(at_most=1)
def send_notices() -> None:
    services.send_reminders()
    services.send_notices()
