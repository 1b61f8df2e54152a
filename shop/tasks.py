from celery import shared_task

from core.sweeps import sweep
from shop import own_tasks
from shop.celery import app


@shared_task
@sweep(at_most=1)
def start_due_tasks() -> None:
    own_tasks.start_due_tasks(app)
