from celery import shared_task

from core.sweeps import sweep
from privacy import finishing


@shared_task
@sweep(at_most=1)
def finish_erasures() -> None:
    finishing.finish_erasures()
