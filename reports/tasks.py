from celery import shared_task

from catalog.demand import count_waiting
from core.sweeps import sweep
from reports import recording, selectors


@shared_task
@sweep(at_most=1)
def write_down() -> None:
    if count_waiting():
        recording.write_down()


@shared_task
@sweep(at_most=1)
def summarise_drops() -> None:
    """So that opening a report does not also work out the drops that stand beside it."""
    selectors.earlier_drops()
