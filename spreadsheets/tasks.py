from celery import shared_task

from core.sweeps import sweep
from spreadsheets.jobs import run_waiting


@shared_task
@sweep(at_most=1)
def run_imports() -> None:
    run_waiting()
